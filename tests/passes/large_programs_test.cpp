// Shapes that make a naive optimiser quadratic or exponential. They check sizes, since those are what time follows.
#include <gtest/gtest.h>

#include "ir/support/format.h"
#include "passes/limits.h"
#include "passes/optimize/inline_calls.h"
#include "tests/passes/named_passes.h"

namespace umber::passes::test {
namespace {

using namespace ir;

/// Adds a `probe` that calls the function `top` of `functions` on a 7 that the folder cannot see.
Module module_with(const std::string& functions, const std::string& top) {
    return parse_module("large.uir", format(R"(uir 1
global @out: u32 storage std430 bind(0, 0)
{}
fn @hide(%x: u32) -> u32 noinline {{
    return %x
}}
fn @probe() -> u32 noinline {{
    %0: u32 = call @hide, 7u32
    %1: u32 = call @{}, %0
    return %1
}}
fn @main() {{
    %0: u32 = call @probe
    store @out, %0
}}
entry compute main = @main size(1u32, 1u32, 1u32) interface(@out)
)",
                                            functions, top));
}

constexpr const char* kLeaf = "fn @f0(%x: u32) -> u32 {\n%0: u32 = mul %x, %x\nreturn %0\n}\n";

size_t count(const Module& module, Op op) {
    size_t found = 0;
    for (const Function& function : module.functions) {
        for (const Inst& inst : function.body.insts) found += inst.op == op ? 1 : 0;
    }
    return found;
}

uint32_t deepest_nesting(const Module& module) {
    uint32_t deepest = 0;
    for (const Function& function : module.functions) {
        uint32_t depth = 0;
        for (const Inst& inst : function.body.insts) {
            if (has(inst.op, kOpener)) deepest = std::max(deepest, ++depth);
            if (inst.op == Op::End) --depth;
        }
    }
    return deepest;
}

void optimize_and_compare(Module& module) {
    const uint64_t expected = run_probe(module);
    run_and_verify(pass_named("optimize"), module);
    EXPECT_EQ(run_probe(module), expected);
    EXPECT_LE(deepest_nesting(module), kMaxNesting);
}

/// Each level calls the one below three times.
Module call_tree(uint32_t levels, std::string_view hint) {
    std::string text = kLeaf;
    for (uint32_t level = 1; level <= levels; ++level) {
        text += format(
            "fn @f{0}(%x: u32) -> u32 {2} {{\n%0: u32 = call @f{1}, %x\n%1: u32 = call @f{1}, %0\n"
            "%2: u32 = add %1, %x\n%3: u32 = call @f{1}, %2\nreturn %3\n}}\n",
            level, level - 1, hint);
    }
    return module_with(text, format("f{}", levels));
}

/// Each function has the one below as its only call, which `body` makes on `%x` to give `%r`.
Module call_chain(uint32_t length, fmt::format_string<uint32_t> body) {
    std::string text = kLeaf;
    for (uint32_t link = 1; link <= length; ++link) {
        text += format("fn @f{}(%x: u32) -> u32 {{\n{}\nreturn %r\n}}\n", link, umber::format(body, link - 1));
    }
    return module_with(text, format("f{}", length));
}

TEST(LargePrograms, ACallTreeGrowsWithItsSource) {
    Module module = call_tree(40, "");
    run_and_verify(pass_named("optimize"), module);
    EXPECT_LT(count(module, Op::Multiply) + count(module, Op::Call), 40 * 30);
}

TEST(LargePrograms, HintsCannotMakeACallTreeExplode) {
    Module module = call_tree(40, "inline");
    run_and_verify(pass_named("optimize"), module);
    EXPECT_LT(count(module, Op::Multiply) + count(module, Op::Call), 60'000);
}

TEST(LargePrograms, HintsAreFollowedWithinTheBudget) {
    Module module = call_tree(6, "inline");
    optimize_and_compare(module);
    EXPECT_EQ(count(module, Op::Multiply), 729);
}

TEST(LargePrograms, AChainOfSingleCallsIsCopiedAboutOnce) {
    constexpr uint32_t kLength = 3000;
    Module module = call_chain(kLength, "%0: u32 = call @f{}, %x\n%r: u32 = mul %0, %x");
    size_t simplified = 0;
    inline_calls(module, Inline::ByCost, [&](FunctionId id) { simplified += module.functions[id].body.insts.size(); });
    EXPECT_LT(simplified, 5 * kLength);
    run_and_verify(pass_named("remove_unused_functions"), module);
    EXPECT_EQ(module.functions.size(), 3);
    EXPECT_EQ(count(module, Op::Multiply), kLength + 1);
}

TEST(LargePrograms, AChainOfConditionalCallsStaysShallow) {
    Module module = call_chain(1200,
                               "%0: bool = gt %x, 5000u32\nif %0 {{\nreturn %x\n}}\n"
                               "%1: u32 = add %x, 1u32\n%2: u32 = call @f{}, %1\n%r: u32 = mul %2, %x");
    run_and_verify(pass_named("optimize"), module);
    EXPECT_LE(deepest_nesting(module), kMaxNesting);
    EXPECT_LT(module.functions.size(), 10);
}

TEST(LargePrograms, ALongRunOfGuardsStaysShallow) {
    std::string text = "fn @f(%x: u32) -> u32 {\n";
    for (uint32_t guard = 2000; guard > 0; --guard) {
        text +=
            format("%c{0}: bool = eq %x, {0}u32\nif %c{0} {{\n%r{0}: u32 = div 9999u32, %x\nreturn %r{0}\n}}\n", guard);
    }
    Module module = module_with(text + "return %x\n}", "f");
    optimize_and_compare(module);
}

TEST(LargePrograms, EachBranchMergesOnlyTheVariablesThatItWrites) {
    constexpr uint32_t kCount = 3000;
    std::string text = "fn @f(%x: u32) -> u32 {\n%s0: u32 = mul %x, %x\n";
    for (uint32_t index = 0; index < kCount; ++index) text += format("%v{0}: *u32 = var\nstore %v{0}, %x\n", index);
    for (uint32_t index = 0; index < kCount; ++index) {
        text += format(
            "%c{0}: bool = lt %x, {0}u32\nif %c{0} {{\n%q{0}: u32 = div {0}u32, %x\nstore %v{0}, %q{0}\n}}\n", index);
    }
    for (uint32_t index = 0; index < kCount; ++index) {
        text += format("%l{0}: u32 = load %v{0}\n%s{1}: u32 = add %s{0}, %l{0}\n", index, index + 1);
    }
    Module module = module_with(text + format("return %s{}\n}}", kCount), "f");
    optimize_and_compare(module);
    EXPECT_EQ(count(module, Op::Variable), 0);
    EXPECT_LE(count(module, Op::Result), kCount);
}

}  // namespace
}  // namespace umber::passes::test
