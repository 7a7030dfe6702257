#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

enum class Speculate : uint8_t {
    Conditions,  ///< Only an `if` that yields nothing but bools, as `&&` and `||` do.
    All,
};

/// Replaces an `if` whose arms only compute a few cheap values by both arms and `select`s. Nothing that loads, may
/// fault or is convergent runs unasked. Returns whether anything changed.
bool speculate_branches(ir::Module& module, ir::Function& function, const ControlFlow& flow, Speculate which);

}  // namespace umber::passes
