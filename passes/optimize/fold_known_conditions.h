#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Uses what a branch has established, inside its arms and after a guard: the same test again is folded, and a
/// `select` on it is replaced by the side that it took. Returns whether anything changed.
bool fold_known_conditions(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
