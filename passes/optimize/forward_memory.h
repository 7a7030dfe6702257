#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"
#include "passes/analysis/effects.h"

namespace umber::passes {

/// Replaces a load by what an earlier load or store at the same address saw, if nothing between them may have written
/// there. Any two storage buffers may overlap, and other invocations' writes to buffers and workgroup memory show
/// after a barrier, an atomic or a call with effects. The replaced load stays, unused. Returns whether anything
/// changed.
bool forward_memory(const ir::Module& module, ir::Function& function, const ControlFlow& flow, const Effects& effects);

}  // namespace umber::passes
