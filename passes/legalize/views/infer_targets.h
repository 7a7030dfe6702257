#pragma once

#include "ir/support/diagnostics.h"
#include "passes/legalize/views/targets.h"

namespace umber::passes::views {

/// Fills `program` with an instance for each of `roots`, whose pointer arguments lead nowhere, and for all that those
/// call. A slot in error is reported and poisoned. Returns false if it had to give up, which it reports too.
bool infer_targets(const ir::Module& module, List<ir::FunctionId> roots, Program& program, Diagnostics& diagnostics);

}  // namespace umber::passes::views
