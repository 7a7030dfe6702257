#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Removes variables that only hold a copy of something that never changes. One that is only ever given one constant
/// becomes a constant global, which is shared by all that hold that constant; one that is filled once from read-only
/// memory is read from there. Returns whether anything changed.
bool bypass_copies(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
