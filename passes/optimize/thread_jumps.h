#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Where a construct's breaks pass constants that decide the `if` or `switch` after it, runs the chosen arm at each
/// break and drops the test. This is what makes an `Option` from an inlined call cost nothing.
/// Only arms of a few pure instructions are duplicated, and a convergent op keeps the invocations that reach it
/// together. Returns whether anything changed.
bool thread_jumps(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
