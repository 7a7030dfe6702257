#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Where each break of a construct decides a later `select`, has the construct yield the chosen value instead.
/// `unwrap_or` on an inlined `Option` has this shape. One break may pass a `select` between constants, and then the
/// later `select` moves there. Returns whether anything changed.
bool thread_selects(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
