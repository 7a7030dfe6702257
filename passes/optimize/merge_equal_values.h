#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Numbers the values that the builder cannot merge. These are equal ones in different regions, such as the two arms of
/// an `if`, and `a < b` and `b > a`, or the minimum of two integers in either order. The first moves out of its regions
/// if it is cheap and harmless, or if one of the two was sure to run. Returns whether anything changed.
bool merge_equal_values(const ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
