// Random kernels run on the interpreter, which shows who really meets whom.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "backends/interpreter/codes.h"
#include "backends/interpreter/dispatch.h"
#include "ir/text.h"
#include "passes/analysis/call_graph.h"
#include "passes/analysis/uniformity.h"
#include "passes/check/check_uniformity.h"
#include "tests/passes/named_passes.h"
#include "tests/passes/random_program.h"

namespace umber::passes::test {
namespace {

using namespace ir;

struct Outcome {
    Bytes hashes;
    bool has_missed_barrier = false;
};

Outcome run_kernel(const Module& module) {
    const reflect::EntryPoint entry = reflect::describe(module, module.entry_points[0]);
    device::Resources resources;
    resources.bindings.push_back({.resource = entry.resources[0], .bytes = Bytes(size_t{4} * kKernelSize)});
    interpreter::Report report;
    interpreter::dispatch({.entry = &entry, .module = &module}, {1, 1, 1}, resources, {.subgroup_size = kKernelSize},
                          report);
    for (const auto& fault : report.faults) {
        EXPECT_EQ(fault.diagnostic.code.id, codes::kFaultBarrier.id) << fault.diagnostic.message;
    }
    return {resources.bindings[0].bytes, !report.faults.empty()};
}

TEST(Convergence, ThePipelineKeepsWhoMeets) {
    for (uint32_t seed = 0; seed < random_program_count(); ++seed) {
        SCOPED_TRACE(seed);
        Module module = parse_module("random.uir", random_kernel(seed, Cooperation::Subgroups));
        const Bytes expected = run_kernel(module).hashes;
        for (const char* pass : {"optimize", "lower_exits"}) {
            run_and_verify(pass_named(pass), module);
            ASSERT_EQ(run_kernel(module).hashes, expected) << pass << " made:\n" << print(module);
        }
    }
}

TEST(Convergence, PassesInAnyOrderKeepWhoMeets) {
    std::vector<const NamedPass*> passes;
    for (const NamedPass& pass : optimizations()) {
        if (pass.name != "optimize") passes.push_back(&pass);
    }
    for (uint32_t seed = 0; seed < random_program_count(); ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        Module module = parse_module("random.uir", random_kernel(seed, Cooperation::Subgroups));
        const Bytes expected = run_kernel(module).hashes;
        std::string order;
        for (uint32_t round = 0; round < 2; ++round) {
            std::ranges::shuffle(passes, random);
            for (const NamedPass* pass : passes) {
                pass->run(module);
                order += format(" {}", pass->name);
            }
            ASSERT_EQ(run_kernel(module).hashes, expected) << "after" << order;
        }
    }
}

/// Gives how many barriers are left.
uint32_t remove_divergent_barriers(Module& module) {
    const FunctionId root = module.entry_points[0].function;
    const Uniformity uniformity(module, {&root, 1}, Scope::Workgroup);
    std::vector<FunctionId> order = callees_first(module);
    std::ranges::reverse(order);
    std::vector<bool> is_entered_apart(module.functions.size());
    uint32_t left = 0;
    for (const FunctionId function : order) {
        Body& body = module.functions[function].body;
        for (const InstId id : body.insts.ids()) {
            const bool is_apart = is_entered_apart[function.index] || !uniformity.is_reached_together(function, id);
            if (body[id].op == Op::Call && is_apart) is_entered_apart[body[id].callee().index] = true;
            if (body[id].op != Op::WorkgroupBarrier) continue;
            if (is_apart) body.insts[id].op = Op::Nop;
            left += is_apart ? 0 : 1;
        }
    }
    return left;
}

bool is_accepted(const Module& module) {
    Diagnostics diagnostics;
    return check_uniformity(module, diagnostics);
}

TEST(Convergence, NoAcceptedBarrierIsMissed) {
    uint32_t broken_kernels = 0, accepted_barriers = 0;
    for (uint32_t seed = 0; seed < 2 * random_program_count(); ++seed) {
        SCOPED_TRACE(seed);
        Module module = parse_module("random.uir", random_kernel(seed, Cooperation::Barriers));
        if (run_kernel(module).has_missed_barrier) {
            ++broken_kernels;
            ASSERT_FALSE(is_accepted(module)) << print(module);
        }
        accepted_barriers += remove_divergent_barriers(module);
        ASSERT_TRUE(is_accepted(module)) << print(module);
        ASSERT_FALSE(run_kernel(module).has_missed_barrier) << print(module);
        // What `--target ir` prints must be accepted again.
        run_and_verify(pass_named("optimize"), module);
        ASSERT_TRUE(is_accepted(module)) << print(module);
    }
    EXPECT_GE(broken_kernels, random_program_count() / 4);
    EXPECT_GE(accepted_barriers, 2 * random_program_count());
}

}  // namespace
}  // namespace umber::passes::test
