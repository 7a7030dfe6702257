#pragma once

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::passes {

/// Reports each barrier that only some of a workgroup may reach, and warns of each derivative that only some of a quad
/// may. Either is reported in the function that holds the condition, at the op or at the call that leads to it.
/// Takes a module that `check_entry_points` has accepted. Returns whether there was no error.
bool check_uniformity(const ir::Module& module, Diagnostics& diagnostics);

}  // namespace umber::passes
