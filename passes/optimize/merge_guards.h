#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Joins two guards that leave by the same exit, with only cheap values between them, into one. Two bounds on one
/// counter, as `zip` has, become their minimum. Returns whether anything changed.
bool merge_guards(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
