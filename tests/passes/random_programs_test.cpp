// The evaluator runs the text as written, so it is a reference that shares no code with the passes.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "ir/text.h"
#include "tests/passes/named_passes.h"
#include "tests/passes/random_program.h"

namespace umber::passes::test {
namespace {

using namespace ir;

uint64_t fingerprint(const Module& module) {
    uint64_t hash = 0;
    for (const Function& function : module.functions) {
        for (const Inst& inst : function.body.insts) hash = hash_mix(hash, static_cast<uint64_t>(inst.op));
        for (const Value operand : function.body.operand_pool) hash = hash_mix(hash, operand.bits());
    }
    return hash;
}

TEST(RandomPrograms, ThePipelineKeepsTheResult) {
    for (uint32_t seed = 0; seed < random_program_count(); ++seed) {
        SCOPED_TRACE(seed);
        Module module = parse_module("random.uir", random_program(seed));
        const uint64_t expected = run_probe(module);
        run_and_verify(pass_named("optimize"), module);
        ASSERT_EQ(run_probe(module), expected) << random_program(seed);
    }
}

TEST(RandomPrograms, PassesInAnyOrderKeepTheResult) {
    std::vector<const NamedPass*> passes;
    for (const NamedPass& pass : optimizations()) {
        if (pass.name != "optimize") passes.push_back(&pass);
    }
    std::map<std::string_view, uint32_t> changes;
    for (uint32_t seed = 0; seed < random_program_count(); ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        Module module = parse_module("random.uir", random_program(seed));
        const uint64_t expected = run_probe(module);
        for (uint32_t round = 0; round < 2; ++round) {
            std::ranges::shuffle(passes, random);
            for (const NamedPass* pass : passes) {
                const uint64_t before = fingerprint(module);
                run_and_verify(*pass, module);
                if (fingerprint(module) == before) continue;
                ++changes[pass->name];
                ASSERT_EQ(run_probe(module), expected) << pass->name << " made:\n" << print(module);
            }
        }
    }
    for (const NamedPass* pass : passes) EXPECT_GE(changes[pass->name], 3U) << pass->name << " is hardly tested";
}

}  // namespace
}  // namespace umber::passes::test
