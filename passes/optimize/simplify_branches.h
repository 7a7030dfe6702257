#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Puts each `if` and `switch` in its plainest form: drops arms that are unreachable, turns a two-way `switch` into an
/// `if`, swaps arms instead of negating a condition, and moves code out of an arm when the other always leaves, so
/// that only the guard `if c {} else { leave }` remains. Returns whether anything changed.
bool simplify_branches(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
