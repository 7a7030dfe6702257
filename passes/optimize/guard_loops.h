#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// A loop over a checked slice tests in every round whether the slice fits its buffer. This makes such a condition,
/// which comes from before the loop, an `if` around it, so that a driver sees the loop that it would without checks.
/// Returns whether it changed anything.
bool guard_loops(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
