#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Replaces a result or carried value that only ever receives one value by that value, and one that always equals its
/// sibling, such as the second of two counters that run in step, by the sibling. What is replaced stays, unused.
/// Returns whether anything changed.
bool propagate_values(const ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
