#pragma once

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::passes {

/// Reports what a GPU cannot do in the code that each entry point of a resolved module reaches: an operation or memory
/// of another stage, a write to read-only memory, an atomic in private memory, an operation at a width that it lacks,
/// and a function past the limits of `passes/limits.h`. Returns whether there was nothing to report.
bool check_entry_points(const ir::Module& module, Diagnostics& diagnostics);

}  // namespace umber::passes
