#include "tests/passes/named_passes.h"

#include <cstdlib>
#include <stdexcept>

#include "ir/evaluate.h"
#include "ir/text.h"
#include "passes/analysis/call_graph.h"
#include "passes/legalize/flatten_buffer_enums.h"
#include "passes/legalize/fuse_multiply_adds.h"
#include "passes/legalize/lower_exits.h"
#include "passes/legalize/remove_checks.h"
#include "passes/legalize/resolve_views.h"
#include "passes/legalize/target/lower_blocks.h"
#include "passes/legalize/target/resize_switches.h"
#include "passes/legalize/target/split_wide_integers.h"
#include "passes/legalize/target/widen_narrow_types.h"
#include "passes/optimize/bypass_copies.h"
#include "passes/optimize/count_stepped_loops.h"
#include "passes/optimize/fold_known_conditions.h"
#include "passes/optimize/fold_ranges.h"
#include "passes/optimize/forward_memory.h"
#include "passes/optimize/guard_loops.h"
#include "passes/optimize/hoist_invariants.h"
#include "passes/optimize/inline_calls.h"
#include "passes/optimize/merge_equal_values.h"
#include "passes/optimize/merge_guarded_loads.h"
#include "passes/optimize/merge_guards.h"
#include "passes/optimize/merge_instances.h"
#include "passes/optimize/merge_loops.h"
#include "passes/optimize/merge_nested_ifs.h"
#include "passes/optimize/narrow_loads.h"
#include "passes/optimize/nest_guards.h"
#include "passes/optimize/promote_variables.h"
#include "passes/optimize/propagate_constants.h"
#include "passes/optimize/propagate_values.h"
#include "passes/optimize/relax_floats.h"
#include "passes/optimize/remove_dead_code.h"
#include "passes/optimize/remove_dead_stores.h"
#include "passes/optimize/remove_unused_functions.h"
#include "passes/optimize/remove_unused_parameters.h"
#include "passes/optimize/simplify_branches.h"
#include "passes/optimize/speculate_branches.h"
#include "passes/optimize/split_aggregates.h"
#include "passes/optimize/substitution.h"
#include "passes/optimize/thread_jumps.h"
#include "passes/optimize/thread_selects.h"
#include "passes/optimize/unroll_loops.h"
#include "passes/pipeline.h"

namespace umber::passes::test {

using namespace ir;

namespace {

struct PassInput {
    Module& module;
    Function& function;
    const ControlFlow& flow;
    const Effects& effects;
};

/// Makes a pass over every function that has a body, whether or not an entry point reaches it.
std::function<void(Module&)> each(void (*pass)(PassInput)) {
    return [pass](Module& module) {
        std::vector<FunctionId> all;
        for (const FunctionId id : module.functions.ids()) {
            if (!module.functions[id].body.insts.empty()) all.push_back(id);
        }
        Effects effects(module);
        for (const FunctionId id : callees_first(module, all)) {
            pass({module, module.functions[id], ControlFlow(module.functions[id].body), effects});
            effects.analyze(id);
        }
    };
}

void resolve_views_or_throw(Module& module) {
    Diagnostics diagnostics;
    if (!resolve_views(module, diagnostics)) throw std::runtime_error(diagnostics.all().front().message);
}

std::function<void(Module&)> with(TargetSupport support, bool (*pass)(Module&, const TargetSupport&)) {
    return [=](Module& module) { pass(module, support); };
}

const std::vector<NamedPass>& other_passes() {
    static const std::vector<NamedPass> passes = {
        {"promote_pointer_holders",
         each([](PassInput s) { promote_variables(s.module, s.function, Promote::PointerHolders); }),
         Form::AnyPointers},
        {"resolve_views", resolve_views_or_throw},
        // The random programs of ranges_test.cpp have the shapes that these three look for.
        {"merge_guarded_loads", each([](PassInput s) { merge_guarded_loads(s.module, s.function); })},
        {"guard_loops", each([](PassInput s) { guard_loops(s.module, s.function, s.flow); })},
        {"count_stepped_loops", each([](PassInput s) { count_stepped_loops(s.module, s.function); })},
        {"remove_checks", remove_checks},
        {"merge_instances", merge_instances},
        {"flatten_buffer_enums", [](Module& module) { flatten_buffer_enums(module, PayloadWords::InVectors); }},
        {"relax_floats", each([](PassInput s) {
             relax_floats(s.module, s.function);
             remove_dead_code(s.function, ControlFlow(s.function.body), s.effects);
         })},
        {"fuse_multiply_adds", each([](PassInput s) { fuse_multiply_adds(s.module, s.function.body); })},
        {"refold", each([](PassInput s) {
             refold(s.module, s.function);
             remove_dead_code(s.function, ControlFlow(s.function.body), s.effects);
         })},
        {"optimize_draw", [](Module& module) { optimize_draw(module, {.verify = true}); }},
        {"lower_blocks_for_opengl", with({.has_8_bits = false, .blocks = BlockRules::OpenGl}, lower_blocks)},
        {"lower_blocks_for_vulkan_glsl", with({.blocks = BlockRules::VulkanGlsl}, lower_blocks)},
        {"lower_blocks_for_hlsl", with({.has_sized_storage_access = false, .blocks = BlockRules::Hlsl}, lower_blocks)},
        {"lower_blocks_for_metal", with({.blocks = BlockRules::Metal}, lower_blocks)},
        {"resize_switches", with({.has_sized_switch = false}, resize_switches)},
        {"split_wide_integers", with({.has_64_bit_integers = false}, split_wide_integers)},
        {"widen_narrow_types", with({.has_8_bits = false, .has_16_bits = false}, widen_narrow_types)},
    };
    return passes;
}

}  // namespace

const std::vector<NamedPass>& optimizations() {
    static const std::vector<NamedPass> passes = {
        {"promote_variables", each([](PassInput s) { promote_variables(s.module, s.function, Promote::All); })},
        {"split_aggregates", each([](PassInput s) { split_aggregates(s.module, s.function); })},
        {"bypass_copies", each([](PassInput s) { bypass_copies(s.module, s.function, s.flow); })},
        {"forward_memory", each([](PassInput s) { forward_memory(s.module, s.function, s.flow, s.effects); })},
        {"propagate_values", each([](PassInput s) { propagate_values(s.module, s.function, s.flow); })},
        {"remove_dead_code", each([](PassInput s) { remove_dead_code(s.function, s.flow, s.effects); })},
        {"narrow_loads", each([](PassInput s) { narrow_loads(s.module, s.function); })},
        {"speculate_branches",
         each([](PassInput s) { speculate_branches(s.module, s.function, s.flow, Speculate::All); })},
        {"simplify_branches", each([](PassInput s) { simplify_branches(s.module, s.function, s.flow); })},
        {"thread_jumps", each([](PassInput s) { thread_jumps(s.module, s.function, s.flow); })},
        {"fold_known_conditions", each([](PassInput s) { fold_known_conditions(s.module, s.function, s.flow); })},
        {"fold_ranges", each([](PassInput s) { fold_ranges(s.module, s.function, s.flow); })},
        {"merge_guards", each([](PassInput s) { merge_guards(s.module, s.function, s.flow); })},
        {"thread_selects", each([](PassInput s) { thread_selects(s.module, s.function, s.flow); })},
        {"merge_nested_ifs", each([](PassInput s) { merge_nested_ifs(s.module, s.function, s.flow); })},
        {"merge_loops", each([](PassInput s) { merge_loops(s.module, s.function, s.flow); })},
        {"nest_guards", each([](PassInput s) { nest_guards(s.module, s.function, s.flow); })},
        {"unroll_loops", each([](PassInput s) { unroll_loops(s.module, s.function, s.flow, Unroll::WithinLimits); })},
        {"unroll_where_it_pays",
         each([](PassInput s) { unroll_loops(s.module, s.function, s.flow, Unroll::WhereItPays); })},
        {"propagate_constants", each([](PassInput s) { propagate_constants(s.module, s.function, s.flow); })},
        {"remove_dead_stores", each([](PassInput s) { remove_dead_stores(s.module, s.function); })},
        {"merge_equal_values", each([](PassInput s) { merge_equal_values(s.module, s.function, s.flow); })},
        {"hoist_invariants", each([](PassInput s) { hoist_invariants(s.module, s.function, s.flow); })},
        {"inline_calls", [](Module& module) { inline_calls(module, Inline::ByCost, [](FunctionId) {}); }},
        {"remove_unused_parameters", remove_unused_parameters},
        {"remove_unused_functions", remove_unused_functions},
        {"lower_exits", each([](PassInput s) { lower_exits(s.module, s.function); })},
        {"optimize", [](Module& module) { optimize(module, {.verify = true}); }},
    };
    return passes;
}

const NamedPass& pass_named(std::string_view name) {
    for (const std::vector<NamedPass>* passes : {&optimizations(), &other_passes()}) {
        for (const NamedPass& pass : *passes) {
            if (pass.name == name) return pass;
        }
    }
    throw std::runtime_error(format("there is no pass named `{}`", name));
}

void run_and_verify(const NamedPass& pass, Module& module) {
    pass.run(module);
    if (const std::optional<Violation> violation = verify(module, pass.leaves)) {
        throw std::runtime_error(format("`{}` left invalid IR: {}", pass.name, violation->message));
    }
}

Module parse_module(const std::string& path, const std::string& text) {
    SourceMap sources;
    Diagnostics diagnostics;
    std::optional<Module> module = parse(*sources.add_file(path, text), diagnostics);
    if (module) return std::move(*module);
    const Diagnostic& error = diagnostics.all().front();
    throw std::runtime_error(format("{}:{}: {}", path, sources.locate(error.primary.span).line, error.message));
}

uint32_t random_program_count() {
    const char* count = std::getenv("UMBER_RANDOM_PROGRAMS");  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
    return count != nullptr ? static_cast<uint32_t>(std::stoul(count)) : 150;
}

uint64_t run_probe(Module& module) {
    constexpr uint64_t kStepLimit = 10'000'000;
    for (const FunctionId id : module.functions.ids()) {
        if (module.names.text(module.functions[id].name) != "probe") continue;
        const Evaluation evaluation = evaluate(
            module, id, [&](FunctionId callee) { return &module.functions[callee].body; }, kStepLimit);
        if (evaluation.outcome != Evaluation::Outcome::Done) throw std::runtime_error(evaluation.message);
        const std::optional<uint64_t> bits = module.known_bits(evaluation.value);
        if (!bits) throw std::runtime_error("`probe` returns an undefined value");
        return *bits;
    }
    throw std::runtime_error("there is no function named `probe`");
}

}  // namespace umber::passes::test
