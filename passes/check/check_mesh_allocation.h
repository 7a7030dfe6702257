#pragma once

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::passes {

/// Reports a `set_mesh_outputs` that may run after another, which SPIR-V leaves undefined. Returns whether there is
/// none.
bool check_mesh_allocation(const ir::Module& module, Diagnostics& diagnostics);

}  // namespace umber::passes
