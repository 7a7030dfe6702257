// The order of the passes, and the reasons for it, are in pipeline.cpp.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/module.h"
#include "ir/support/diagnostics.h"
#include "passes/legalize/checks/report_faults.h"
#include "passes/legalize/target_support.h"

namespace umber::ir {
class DebugPlaces;
}

namespace umber::passes {

struct PipelineOptions {
    bool optimize = true;
    /// Whether `add_checks` has run, so that there are tests for a range analysis to remove.
    bool has_checks = false;
    /// Inlines every call, whatever it costs. Benchmarks count instructions this way.
    bool inline_everything = false;
    /// Treats floats as real numbers, but for `precise` instructions.
    bool fast_math = false;
    /// Keeps the user's functions and variables, for output that people read.
    bool keeps_source_shape = false;
    /// Verifies the module after every pass, and throws `InternalError` if one broke it.
    bool verify = false;
    /// Called after every pass, to time it or to dump the module.
    std::function<void(std::string_view pass, const ir::Module&)> after_pass;
    /// If these have annotated the module, the inliner records its calls in them.
    ir::DebugPlaces* debug_places = nullptr;
};

/// Resolves views and applies the rules that only a whole entry point can break. Every error and warning of the passes
/// comes from here, so none depends on optimisation. Returns whether the module can go on.
bool check(ir::Module& module, const PipelineOptions& options, Diagnostics& diagnostics);

/// Gives every fault of a checked module an outcome. With `reports`, it is also written to the report buffer, and the
/// result holds the sites.
std::vector<ReportSite> add_checks(ir::Module& module, const std::optional<ReportOptions>& reports,
                                   const PipelineOptions& options);

/// Optimises a checked module, if the options ask for it. The result is what `--target ir` prints.
void optimize(ir::Module& module, const PipelineOptions& options);

/// Removes the varyings that no stage reads, and the code behind them, from an optimised module whose graphics entry
/// points are the stages of one draw.
void optimize_draw(ir::Module& module, const PipelineOptions& options);

struct KnownBlock;
/// Makes every read of a known byte a constant and, if the options ask for it, optimises what that changes. It follows
/// `optimize`. Globals keep their ids, types and bindings.
void specialize(ir::Module& module, List<KnownBlock> blocks, const PipelineOptions& options);

/// Rewrites the types and blocks that a target lacks, with the same results and the same bytes in every buffer. It goes
/// between `optimize` and `legalize_for_spirv`. Globals keep their ids, names and bindings but not their types, so
/// reflection comes first. Unless the target has everything, the module must have no 64-bit atomics.
void lower_for_target(ir::Module& module, const TargetSupport& support, const PipelineOptions& options);

/// Rewrites what SPIR-V cannot express directly.
void legalize_for_spirv(ir::Module& module, const PipelineOptions& options);

/// The same, and then avoids the shapes that SPIRV-Cross mistranslates.
void legalize_for_text(ir::Module& module, const PipelineOptions& options);

}  // namespace umber::passes
