#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

enum class Unroll : uint8_t {
    /// Loops that ask for it, and counted ones whose rounds are about as short as the loop and the arrays that it
    /// indexes.
    WhereItPays,
    WithinLimits,
};

/// Replaces a loop by its rounds, one after the other, if constants bound their number and the code grows little. Each
/// round is a block, which ends where the next round began, so the same invocations meet at each convergent operation.
///
/// Of loops that are nested, it takes the inner ones. Returns whether it changed anything.
bool unroll_loops(ir::Module& module, ir::Function& function, const ControlFlow& flow, Unroll which);

}  // namespace umber::passes
