// The order of the stages. The passes within one function are in function_passes.cpp.
#include "passes/pipeline.h"

#include <algorithm>

#include "ir/verify.h"
#include "passes/analysis/call_graph.h"
#include "passes/analysis/draw_order.h"
#include "passes/analysis/invariance.h"
#include "passes/check/check_entry_points.h"
#include "passes/check/check_mesh_allocation.h"
#include "passes/check/check_uniformity.h"
#include "passes/function_passes.h"
#include "passes/legalize/bound_constant_indices.h"
#include "passes/legalize/checks/define_faults.h"
#include "passes/legalize/flatten_buffer_enums.h"
#include "passes/legalize/fuse_multiply_adds.h"
#include "passes/legalize/lower_exits.h"
#include "passes/legalize/remove_checks.h"
#include "passes/legalize/resolve_views.h"
#include "passes/legalize/target/expand_accesses.h"
#include "passes/legalize/target/expand_arithmetic.h"
#include "passes/legalize/target/expand_subgroups.h"
#include "passes/legalize/target/lower_blocks.h"
#include "passes/legalize/target/resize_switches.h"
#include "passes/legalize/target/return_after_discard.h"
#include "passes/legalize/target/retype_workgroup_memory.h"
#include "passes/legalize/target/split_wide_integers.h"
#include "passes/legalize/target/widen_narrow_types.h"
#include "passes/legalize/variables_for_merges.h"
#include "passes/optimize/inline_calls.h"
#include "passes/optimize/merge_instances.h"
#include "passes/optimize/relax_floats.h"
#include "passes/optimize/remove_unused_functions.h"
#include "passes/optimize/remove_unused_parameters.h"
#include "passes/optimize/remove_unused_varyings.h"
#include "passes/schedule.h"
#include "passes/specialize/bind_arguments.h"
#include "passes/specialize/fold_known_blocks.h"

namespace umber::passes {

using namespace ir;

namespace {

void finish_pass(std::string_view pass, const Module& module, const PipelineOptions& options) {
    if (options.verify) throw_if_broken(pass, verify(module, Form::Resolved));
    if (options.after_pass) options.after_pass(pass, module);
}

Inline inlining_for(const PipelineOptions& options) {
    if (options.inline_everything) return Inline::Everything;
    if (options.keeps_source_shape || !options.optimize) return Inline::Plumbing;
    return options.has_checks ? Inline::ForProofs : Inline::ByCost;
}

/// The functions of intersection shaders, which are simplified even at `-O0`: NVIDIA's driver can miscompile a loop
/// that reports hits while its iterator is still a struct in memory.
std::vector<FunctionId> functions_of_intersections(const Module& module) {
    std::vector<FunctionId> roots;
    for (const EntryPoint& entry : module.entry_points) {
        if (entry.stage == Stage::Intersection) roots.push_back(entry.function);
    }
    return roots.empty() ? roots : callees_first(module, roots);
}

/// Simplifies the functions that have gained constants, and then those that they pass constants to.
void spread_constants(Module& module, std::vector<FunctionId> changed, ArgumentBinder& binder,
                      const PipelineOptions& options) {
    constexpr uint32_t kDeepestCall = 32;
    for (uint32_t depth = 0; depth < kDeepestCall && !changed.empty(); ++depth) {
        Effects effects(module);
        std::ranges::sort(changed);
        for (const FunctionId id : callees_first(module, changed)) {
            if (std::ranges::binary_search(changed, id)) {
                // A variable that is kept for the reader would hide the constants that pass through it.
                for (Inst& inst : module.functions[id].body.insts) inst.flags &= static_cast<uint16_t>(~kKept);
                simplify_specialized(module, id, effects, options);
            } else {
                effects.analyze(id);
            }
        }
        changed = binder.bind_calls_in(changed);
    }
}

/// Comes after inlining or specialising has brought the constants to where they are used.
void apply_fast_math(Module& module, const PipelineOptions& options) {
    if (!options.fast_math) return;
    Effects effects(module);
    for (const FunctionId id : callees_first(module)) effects.analyze(id);
    for (const FunctionId id : functions_free_to_round(module)) {
        if (relax_floats(module, module.functions[id])) simplify(module, id, effects, Speculate::All, options);
    }
    finish_pass("relax_floats", module, options);
}

/// Drops the parameters that have become unused, and the code that only served them.
void remove_unused_arguments(Module& module, const PipelineOptions& options) {
    remove_unused_functions(module);
    const std::vector<bool> lost_arguments = remove_unused_parameters(module);
    Effects effects(module);
    for (const FunctionId id : module.functions.ids()) {
        if (lost_arguments[id.index]) simplify(module, id, effects, Speculate::All, options);
        effects.analyze(id);
    }
}

void legalize(Module& module, PayloadWords read_only_payloads, const PipelineOptions& options) {
    flatten_buffer_enums(module, read_only_payloads);
    finish_pass("flatten_buffer_enums", module, options);
    // Last, because any rebuild may bring back an exit that SPIR-V lacks.
    for (Function& function : module.functions) lower_exits(module, function);
    // This rebuilds nothing, and no index becomes a constant after it.
    for (Function& function : module.functions) bound_constant_indices(module, function.body);
    finish_pass("lower_exits", module, options);
}

bool has_calls(const Module& module) { return callees_first(module).size() > module.entry_points.size(); }

}  // namespace

bool check(Module& module, const PipelineOptions& options, Diagnostics& diagnostics) {
    if (options.verify) throw_if_broken("lower", verify(module, Form::AnyPointers));
    const bool are_views_fine = resolve_views(module, diagnostics);
    if (options.after_pass) options.after_pass("resolve_views", module);
    // Only now is it known which memory each access touches.
    const bool are_entry_points_fine = check_entry_points(module, diagnostics);
    // The verifier would take some of the user's mistakes, such as a write to a uniform, for the compiler's.
    if (options.verify && are_entry_points_fine) throw_if_broken("resolve_views", verify(module, Form::Resolved));
    if (options.after_pass) options.after_pass("check_entry_points", module);
    if (!are_views_fine || !are_entry_points_fine) return false;
    if (!check_mesh_allocation(module, diagnostics)) return false;
    // Before optimisation, so that the verdict follows from the source as it is written.
    const bool is_uniform_enough = check_uniformity(module, diagnostics);
    if (options.after_pass) options.after_pass("check_uniformity", module);
    return is_uniform_enough;
}

std::vector<ReportSite> add_checks(Module& module, const std::optional<ReportOptions>& reports,
                                   const PipelineOptions& options) {
    // The functions that write reports are added after these, and test their own indices.
    const IdRange<FunctionId> functions = module.functions.ids();
    std::vector<ReportSite> sites;
    if (reports) {
        sites = report_faults(module, *reports);
        finish_pass("report_faults", module, options);
    }
    for (const FunctionId id : functions) define_faults(module, module.functions[id]);
    finish_pass("define_faults", module, options);
    return sites;
}

void optimize(Module& module, const PipelineOptions& options) {
    // First, so that no check keeps code alive or counts towards a function's size.
    remove_checks(module);
    finish_pass("remove_checks", module, options);
    // Before any work is done twice. Unoptimised code keeps each function's own lines for the debugger.
    if ((options.optimize || options.debug_places == nullptr) && merge_instances(module))
        finish_pass("merge_instances", module, options);
    const std::vector<FunctionId> always_simplified =
        options.keeps_source_shape ? std::vector<FunctionId>() : functions_of_intersections(module);
    if (!options.optimize && !options.inline_everything && !options.keeps_source_shape && always_simplified.empty())
        return;

    // A `select` would hide from a caller which arm made an `Option`, so for now only conditions are speculated.
    Effects effects(module);
    inline_calls(
        module, inlining_for(options),
        [&](FunctionId function) {
            if (options.optimize || std::ranges::count(always_simplified, function) != 0) {
                simplify(module, function, effects, Speculate::Conditions, options);
            }
        },
        options.debug_places);
    remove_unused_functions(module);
    finish_pass("inline_and_simplify", module, options);
    if (!options.optimize) return;

    apply_fast_math(module, options);
    const std::vector<bool> lost_arguments = remove_unused_parameters(module);
    finish_pass("remove_unused_parameters", module, options);

    // The functions have new ids, and stand callees first.
    Effects final_effects(module);
    for (const FunctionId id : module.functions.ids()) {
        finish_function(module, id, final_effects, !lost_arguments[id.index], options);
    }
    remove_unused_functions(module);
    finish_pass("speculate_and_simplify", module, options);
}

void optimize_draw(Module& module, const PipelineOptions& options) {
    if (!options.optimize) return;
    // From the last stage back, since a stage that gives less may take less.
    const std::vector<size_t> order = draw_order(module);
    for (size_t at = order.size(); at-- > 1;) {
        const std::vector<FunctionId> changed =
            remove_unused_varyings(module, module.entry_points[order[at - 1]], module.entry_points[order[at]]);
        if (changed.empty()) continue;
        Effects effects(module);
        for (const FunctionId id : callees_first(module)) {
            if (std::ranges::count(changed, id) != 0) simplify(module, id, effects, Speculate::All, options);
            effects.analyze(id);
        }
        remove_unused_arguments(module, options);
    }
    remove_unused_functions(module);
    finish_pass("remove_unused_varyings", module, options);
}

void specialize(Module& module, List<KnownBlock> blocks, const PipelineOptions& options) {
    const std::vector<FunctionId> changed = fold_known_blocks(module, blocks);
    finish_pass("fold_known_blocks", module, options);
    if (options.optimize && !changed.empty()) {
        ArgumentBinder binder(module);
        spread_constants(module, changed, binder, options);
        finish_pass("spread_constants", module, options);
        if (has_calls(module)) {
            // Some have shrunk or lost callers, and what they return may be a constant in turn.
            Effects effects(module);
            const auto simplify_one = [&](FunctionId id) { simplify_specialized(module, id, effects, options); };
            inline_calls(module, inlining_for(options), simplify_one, options.debug_places);
            spread_constants(module, binder.bind_calls_in(callees_first(module)), binder, options);
            remove_unused_arguments(module, options);
        }
        apply_fast_math(module, options);
    }
    remove_unused_functions(module);
    finish_pass("specialize", module, options);
}

void lower_for_target(Module& module, const TargetSupport& support, const PipelineOptions& options) {
    bool has_changed = false;
    const auto run = [&](std::string_view name, bool (*pass)(Module&, const TargetSupport&)) {
        if (!pass(module, support)) return;
        has_changed = true;
        finish_pass(name, module, options);
    };
    // First, so that a block is judged as it would be declared: what lies in a payload is in words already.
    flatten_buffer_enums(module);
    // Each of these may leave types for those below it to remove.
    run("expand_subgroups", expand_subgroups);
    run("lower_blocks", lower_blocks);
    run("resize_switches", resize_switches);
    run("split_wide_integers", split_wide_integers);
    run("widen_narrow_types", widen_narrow_types);
    if (has_changed && options.optimize) {
        Effects effects(module);
        for (const FunctionId id : callees_first(module)) simplify(module, id, effects, Speculate::All, options);
        remove_unused_functions(module);
        finish_pass("simplify_lowered", module, options);
    }
    // Last, so that nothing brings back what they spell out.
    run("retype_workgroup_memory", retype_workgroup_memory);
    run("expand_accesses", expand_accesses);
    run("expand_arithmetic", expand_arithmetic);
    run("return_after_discard", return_after_discard);
}

void legalize_for_spirv(Module& module, const PipelineOptions& options) {
    legalize(module, PayloadWords::InVectors, options);
    if (!options.optimize) return;
    for (const FunctionId id : functions_free_to_round(module)) fuse_multiply_adds(module, module.functions[id].body);
    finish_pass("fuse_multiply_adds", module, options);
}

void legalize_for_text(Module& module, const PipelineOptions& options) {
    legalize(module, PayloadWords::Single, options);
    for (Function& function : module.functions) variables_for_merges(module, function);
    finish_pass("variables_for_merges", module, options);
}

}  // namespace umber::passes
