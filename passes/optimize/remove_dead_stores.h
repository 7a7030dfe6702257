#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Removes a store that a later one overwrites before anything can read it, and one that writes back what was just
/// loaded. Only loads, stores and pure instructions may lie between the two, so no barrier, atomic or exit does.
/// Any two storage buffers may overlap. What was stored stays, unused. Returns whether anything changed.
bool remove_dead_stores(const ir::Module& module, ir::Function& function);

}  // namespace umber::passes
