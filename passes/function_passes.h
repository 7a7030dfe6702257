// The passes that look at one function at a time. Their order, and the reasons for it, are in function_passes.cpp.
// Each function below leaves `effects` up to date for the one that it was given, so take callees first.
#pragma once

#include "passes/analysis/effects.h"
#include "passes/optimize/speculate_branches.h"
#include "passes/pipeline.h"

namespace umber::passes {

/// Goes round the simplifying passes until none has work.
void simplify(ir::Module& module, ir::FunctionId id, Effects& effects, Speculate speculation,
              const PipelineOptions& options);

/// The same for a function that has gained constants. Its loops are unrolled more freely than elsewhere: where the
/// source itself gives the count, the driver can do as much.
void simplify_specialized(ir::Module& module, ir::FunctionId id, Effects& effects, const PipelineOptions& options);

/// Runs the passes that wait until inlining is over. `is_settled` says that the body is as `simplify` left it.
void finish_function(ir::Module& module, ir::FunctionId id, Effects& effects, bool is_settled,
                     const PipelineOptions& options);

}  // namespace umber::passes
