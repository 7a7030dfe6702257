#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"
#include "passes/analysis/effects.h"

namespace umber::passes {

/// Keeps only what an effect or the function's result depends on. That removes unused instructions, results and
/// carried values, variables that are only stored to, and calls and constructs without effect, including loops that
/// can end. It works in place, and folds nothing. Returns whether anything changed.
bool remove_dead_code(ir::Function& function, const ControlFlow& flow, const Effects& effects);

}  // namespace umber::passes
