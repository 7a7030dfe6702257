#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Replaces a carried value by the constant that it starts as, if it would stay so as long as it is so: the branches
/// that change it are then never taken. The builder finds every other constant by itself. What is replaced stays,
/// unused. Returns whether anything changed.
bool propagate_constants(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
