#include "passes/function_passes.h"

#include "ir/verify.h"
#include "passes/optimize/bypass_copies.h"
#include "passes/optimize/count_stepped_loops.h"
#include "passes/optimize/fold_known_conditions.h"
#include "passes/optimize/fold_ranges.h"
#include "passes/optimize/forward_memory.h"
#include "passes/optimize/guard_loops.h"
#include "passes/optimize/hoist_invariants.h"
#include "passes/optimize/merge_equal_values.h"
#include "passes/optimize/merge_guarded_loads.h"
#include "passes/optimize/merge_guards.h"
#include "passes/optimize/merge_loops.h"
#include "passes/optimize/merge_nested_ifs.h"
#include "passes/optimize/narrow_loads.h"
#include "passes/optimize/nest_guards.h"
#include "passes/optimize/promote_variables.h"
#include "passes/optimize/propagate_constants.h"
#include "passes/optimize/propagate_values.h"
#include "passes/optimize/remove_dead_code.h"
#include "passes/optimize/remove_dead_stores.h"
#include "passes/optimize/simplify_branches.h"
#include "passes/optimize/split_aggregates.h"
#include "passes/optimize/substitution.h"
#include "passes/optimize/thread_jumps.h"
#include "passes/optimize/thread_selects.h"
#include "passes/optimize/unroll_loops.h"
#include "passes/schedule.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr OpSet kBranchOps{Op::If, Op::Switch};
constexpr OpSet kMergeOps{Op::Result, Op::Carried};
/// What changes the shape of branches, or the size of their arms.
constexpr uint8_t kNewShapes = kNewStructure | kLessCode | kNewValues;

/// Each of these uncovers work for others, so they go round until none has any.
constexpr FunctionPass kSimplifications[] = {
    // The other passes see values, not memory, and scalars, not structs.
    {.name = "promote_variables",
     .run = [](Subject& s) { return promote_variables(s.module, s.function, Promote::All); },
     .needs = {Op::Variable},
     .waits_for = kNewValues | kLessCode},
    {.name = "split_aggregates",
     .run = [](Subject& s) { return split_aggregates(s.module, s.function); },
     .needs = kMergeOps | OpSet{Op::Select},
     .waits_for = kNewAggregates,
     .causes = kNewValues | kUnusedCode | kNewStructure},
    // These work in place, and share the refolding that follows.
    {.name = "bypass_copies",
     .run = [](Subject& s) { return bypass_copies(s.module, s.function, s.flow()); },
     .needs = {Op::Variable},
     .waits_for = kNewValues | kLessCode,
     .causes = kNewValues | kUnusedCode},
    {.name = "forward_memory",
     .run =
         [](Subject& s) {
             return !s.options.keeps_source_shape && forward_memory(s.module, s.function, s.flow(), s.effects);
         },
     .needs = {Op::Load},
     .waits_for = kNewShapes,
     .causes = kNewValues | kUnusedCode},
    {.name = "propagate_values",
     .run = [](Subject& s) { return propagate_values(s.module, s.function, s.flow()); },
     .needs = kMergeOps,
     .waits_for = kNewValues | kNewStructure,
     .causes = kNewValues | kUnusedCode},
    {.name = "refold",
     .run =
         [](Subject& s) {
             if (s.flow().is_simplified()) return false;
             refold(s.module, s.function);
             return true;
         },
     .causes = kNewValues | kUnusedCode | kNewStructure},
    // Before any pass merges a needless check into the branches around it.
    {.name = "fold_ranges",
     .run = [](Subject& s) { return s.options.has_checks && fold_ranges(s.module, s.function, s.flow()); },
     .waits_for = kNewValues | kNewStructure},
    // The passes below go by the size of regions and the uses of values, which dead code would distort.
    {.name = "remove_dead_code",
     .run = [](Subject& s) { return remove_dead_code(s.function, s.flow(), s.effects); },
     .waits_for = kUnusedCode,
     .causes = kLessCode},
    {.name = "narrow_loads",
     .run = [](Subject& s) { return narrow_loads(s.module, s.function); },
     .needs = {Op::Extract},
     .waits_for = kLessCode | kNewAggregates,
     .causes = kNewValues | kUnusedCode},
    {.name = "merge_guarded_loads",
     .run = [](Subject& s) { return s.options.has_checks && merge_guarded_loads(s.module, s.function); },
     .needs = {Op::Result},
     .waits_for = kNewShapes},
    // Before threading, which would make nested branches of a cheap `a && b`.
    {.name = "speculate_branches",
     .run = [](Subject& s) { return speculate_branches(s.module, s.function, s.flow(), s.speculation); },
     .needs = {Op::If},
     .waits_for = kNewShapes},
    // Shrinks branches to guards, whose arms are small enough for threading to copy.
    {.name = "simplify_branches",
     .run = [](Subject& s) { return simplify_branches(s.module, s.function, s.flow()); },
     .needs = kBranchOps,
     .waits_for = kNewShapes},
    {.name = "thread_jumps",
     .run = [](Subject& s) { return thread_jumps(s.module, s.function, s.flow()); },
     .needs = {Op::Result},
     .waits_for = kNewShapes},
    {.name = "thread_selects",
     .run = [](Subject& s) { return s.flow().ops().has(Op::Result) && thread_selects(s.module, s.function, s.flow()); },
     .needs = {Op::Select},
     .waits_for = kNewValues | kNewStructure},
    {.name = "fold_known_conditions",
     .run = [](Subject& s) { return fold_known_conditions(s.module, s.function, s.flow()); },
     .needs = kBranchOps,
     .waits_for = kNewValues | kNewStructure,
     .is_patient = true},
    // These tidy the exits that inlining and threading leave.
    {.name = "merge_guards",
     .run = [](Subject& s) { return merge_guards(s.module, s.function, s.flow()); },
     .needs = {Op::If},
     .waits_for = kNewShapes},
    {.name = "merge_loops",
     .run = [](Subject& s) { return merge_loops(s.module, s.function, s.flow()); },
     .needs = {Op::Loop},
     .waits_for = kNewShapes},
    {.name = "nest_guards",
     .run =
         [](Subject& s) {
             return nest_guards(s.module, s.function, s.flow(),
                                s.options.keeps_source_shape ? Nest::BlockExits : Nest::AllExits);
         },
     .needs = {Op::End},
     .waits_for = kNewShapes,
     .causes = kNewStructure | kUnusedCode | kNewAggregates},
    {.name = "merge_nested_ifs",
     .run = [](Subject& s) { return merge_nested_ifs(s.module, s.function, s.flow()); },
     .needs = {Op::If},
     .waits_for = kNewShapes},
    // Here rather than late, since a loop of the library's is then unrolled while its function is still small.
    {.name = "unroll_loops",
     .run =
         [](Subject& s) {
             return s.options.optimize && !s.options.keeps_source_shape &&
                    unroll_loops(s.module, s.function, s.flow(), Unroll::WhereItPays);
         },
     .needs = {Op::Loop},
     .waits_for = kNewValues | kNewStructure},
};

/// These run once, when inlining is over, since they seldom find work or would hide it from a caller.
constexpr FunctionPass kLateSimplifications[] = {
    {.name = "propagate_constants",
     .run = [](Subject& s) { return propagate_constants(s.module, s.function, s.flow()); },
     .needs = {Op::Carried}},
    {.name = "speculate_branches",
     .run = [](Subject& s) { return speculate_branches(s.module, s.function, s.flow(), s.speculation); },
     .needs = {Op::If}},
    {.name = "remove_dead_stores",
     .run = [](Subject& s) { return !s.options.keeps_source_shape && remove_dead_stores(s.module, s.function); },
     .needs = {Op::Store}},
};

/// After whatever learns from a loop's test.
constexpr FunctionPass kLoopShaping[] = {
    {.name = "guard_loops",
     .run = [](Subject& s) { return s.options.has_checks && guard_loops(s.module, s.function, s.flow()); },
     .needs = {Op::Loop},
     .causes = kUnusedCode},
    {.name = "count_stepped_loops",
     .run = [](Subject& s) { return count_stepped_loops(s.module, s.function); },
     .needs = {Op::Carried},
     .causes = kUnusedCode},
};

/// Last, since they lengthen the lives of values, and leave nothing to simplify.
constexpr FunctionPass kCodeMotions[] = {
    {.name = "merge_equal_values",
     .run = [](Subject& s) { return merge_equal_values(s.module, s.function, s.flow()); },
     .needs = {Op::End, Op::Min, Op::Max, Op::Greater, Op::GreaterEqual}},
    {.name = "hoist_invariants",
     .run = [](Subject& s) { return hoist_invariants(s.module, s.function, s.flow()); },
     .needs = {Op::Loop}},
};

}  // namespace

void simplify(Module& module, FunctionId id, Effects& effects, Speculate speculation, const PipelineOptions& options) {
    Subject subject{module, id, module.functions[id], effects, speculation, options};
    run_until_settled(kSimplifications, subject, kAnyChange);
    effects.analyze(id);
}

void simplify_specialized(Module& module, FunctionId id, Effects& effects, const PipelineOptions& options) {
    constexpr uint32_t kDeepestUnrolling = 4;
    Function& function = module.functions[id];
    simplify(module, id, effects, Speculate::All, options);
    for (uint32_t depth = 0; depth < kDeepestUnrolling; ++depth) {
        if (!unroll_loops(module, function, ControlFlow(function.body), Unroll::WithinLimits)) return;
        if (options.verify) throw_if_broken("unroll_loops", verify(module, id, Form::Resolved));
        simplify(module, id, effects, Speculate::All, options);
    }
}

void finish_function(Module& module, FunctionId id, Effects& effects, bool is_settled, const PipelineOptions& options) {
    Subject subject{module, id, module.functions[id], effects, Speculate::All, options};
    const uint8_t late_changes = run_once(kLateSimplifications, subject);
    run_until_settled(kSimplifications, subject, is_settled ? late_changes : uint8_t{kAnyChange});
    if (!options.keeps_source_shape) {
        run_until_settled(kSimplifications, subject, run_once(kLoopShaping, subject));
        run_once(kCodeMotions, subject);
    }
    effects.analyze(id);
}

}  // namespace umber::passes
