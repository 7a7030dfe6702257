#pragma once

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::passes {

/// Reports what a GPU cannot do in the code that each entry point of a resolved module reaches: an operation or memory
/// of another stage, an atomic in private memory, an operation at a width that it lacks, and a shape past the limits of
/// SPIR-V. Returns whether there was nothing to report.
bool check_entry_points(const ir::Module& module, Diagnostics& diagnostics);

}  // namespace umber::passes
