#pragma once

#include "passes/legalize/views/targets.h"

namespace umber::passes::views {

/// Replaces the module's functions by one for each instance that an entry point reaches, in resolved form.
/// The entry points' instances come first in `program.roots`.
void specialize(ir::Module& module, Program& program);

}  // namespace umber::passes::views
