#pragma once

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::passes {

/// Reports what a ray-tracing shader may do in one place or in another, but not in both.
void check_rays(const ir::Module& module, const ir::EntryPoint& entry, Diagnostics& diagnostics);

}  // namespace umber::passes
