#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Moves what every round of a loop computes alike to just before it. What lies in a branch stays there, unless it
/// computes an index; so do convergent ops and those that may fault. A load moves only if the first round is sure to
/// make it, and nothing in the loop can write there or reveal another invocation's writes. Returns whether anything
/// moved.
bool hoist_invariants(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
