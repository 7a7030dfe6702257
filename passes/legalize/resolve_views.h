#pragma once

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::passes {

/// Brings a module into the resolved form of `ir/module.h` without inlining: works out what each pointer leads into,
/// copies each function once for every way its pointer arguments do, and leaves only indices to vary at run time.
/// Checks the functions in `also_checked`, then drops all that no entry point reaches.
///
/// Reports a view that is chosen at run time, outlives its variable, or overlaps another in one call, and returns
/// whether there was none. The module is resolved either way, so that further checks can run, but after an error it
/// no longer means what it did.
bool resolve_views(ir::Module& module, Diagnostics& diagnostics);

}  // namespace umber::passes
