#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Merges a loop that only searches for the next item of the loop around it into that loop: each of its rounds
/// becomes one of the outer loop. An inlined `filter` has this shape. The inner loop must be able to end the outer,
/// and the outer must hold no convergent op. Returns whether anything changed.
bool merge_loops(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
