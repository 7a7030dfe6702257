#pragma once

#include "ir/module.h"

namespace umber::passes {

/// `step_by` advances by `min(step, end - i)`, so that nothing wraps, and a driver cannot tell how many rounds that
/// takes. This gives such a loop a counter and a plain step, with which a driver unrolls it and overlaps its loads.
/// The test `i < end` goes, so this comes after the passes that learn from it. Returns whether it changed anything.
bool count_stepped_loops(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
