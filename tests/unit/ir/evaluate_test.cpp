#include <cmath>
#include <deque>

#include "ir/scalar_bits.h"
#include "tests/unit/ir/helpers.h"

namespace umber::ir {
namespace {

using Outcome = Evaluation::Outcome;

uint64_t bits_of(std::string_view items) {
    Module module = parse_items(items);
    const Evaluation evaluation = run_last(module);
    if (evaluation.outcome != Outcome::Done) throw std::runtime_error(evaluation.message);
    return module.constants[evaluation.value].bits;
}

TEST(Evaluator, SwapsCarriedValuesInParallel) {
    EXPECT_EQ(bits_of(R"(fn @fibonacci() -> u64 {
        loop ^0(%n: u32 = 90u32, %b: u64 = 1u64, %a: u64 = 0u64) {
            switch %n { case 0 { return %a } }
            %sum: u64 = add %a, %b
            %less: u32 = sub %n, 1u32
            continue ^0 %less, %sum, %b
        }
    })"),
              2880067194370816120U);
}

TEST(Evaluator, FollowsPointersThroughMemoryAndCalls) {
    EXPECT_EQ(bits_of(R"(
        struct Slice { items: *[(u8, u32)], at: u32 }
        global @table: [u32; 3] constant = (10, 20, 30)
        fn @slot(%slice: *Slice) -> *u32 {
            %s: Slice = load %slice
            %items: *[(u8, u32)] = extract %s, 0
            %at: u32 = extract %s, 1
            %item: *(u8, u32) = element %items, %at
            %r: *u32 = field %item, 1
            return %r
        }
        fn @main() -> u32 {
            %array: *[(u8, u32); 3] = var
            %items: *[(u8, u32)] = unsize %array
            %s: Slice = construct %items, 2u32
            %slice: *Slice = var
            store %slice, %s
            %to: *u32 = call @slot, %slice
            %from: *u32 = element @table, 1u32
            %value: u32 = load %from
            store %to, %value
            store undef(*u32), 5u32
            %all: [(u8, u32); 3] = load %array
            %last: (u8, u32) = extract %all, 2
            %r: u32 = extract %last, 1
            return %r
        })"),
              20U);
}

TEST(Evaluator, FillsATableInLinearSteps) {
    Module module = parse_items(R"(fn @squares() -> [u32; 100000] {
        %table: *[u32; 100000] = var
        loop ^0(%i: u32 = 0u32) {
            %slot: *u32 = element %table, %i
            %square: u32 = mul %i, %i
            store %slot, %square
            %next: u32 = add %i, 1u32
            %more: bool = lt %next, 100000u32
            if %more { continue ^0 %next }
        }
        %r: [u32; 100000] = load %table
        return %r
    })");
    const Evaluation evaluation = run_last(module, 1'000'000);
    ASSERT_EQ(evaluation.outcome, Outcome::Done);
    for (const uint32_t index : {0U, 7U, 99'999U})
        EXPECT_EQ(module.member(evaluation.value, index), module.u32(index * index));
}

TEST(Evaluator, GivesRustsResultWhereGpusDiffer) {
    EXPECT_TRUE(std::isnan(float_value(bits_of("fn @f() -> f32 {\n%r: f32 = sqrt -1.0f32\nreturn %r\n}"), 32)));
    EXPECT_EQ(bits_of("fn @f() -> f32 {\n%r: f32 = ln 0.0f32\nreturn %r\n}"), 0xff800000);
}

TEST(Evaluator, SaysWhyItStopped) {
    constexpr std::string_view kStart = R"(
        spec $N: u32 = 4 id(0)
        global @shared: u32 workgroup
        fn @dangling() -> *[u32; 9] {
            %local: *[u32; 9] = var
            return %local
        }
        fn @f() {
            %pair: *[u32; 2] = var
    )";
    const std::tuple<std::string_view, Outcome, std::string_view> cases[] = {
        {"assert false, \"too big\"", Outcome::Fault, "too big"},
        {"assert false", Outcome::Fault, "assertion failed"},
        {"unreachable", Outcome::Fault, "unreachable"},
        {"check_index 3u32, 3u32", Outcome::Fault, "index 3 is out of range for a length of 3"},
        {"%p: *u32 = element %pair, 2u32", Outcome::Fault, "index 2 is out of range for a length of 2"},
        {"%s: *[u32] = unsize %pair\n%p: *u32 = element %s, 5u32", Outcome::Fault, "for a length of 2"},
        {"%r: f32 = extract_lane vec2(1, 2), 2u32", Outcome::Fault, "out of range"},
        {"%r: uvec2 = rem uvec2(1, 1), uvec2(1, 0)", Outcome::Fault, "division by zero"},
        {"%r: i8 = div -128i8, -1i8", Outcome::Fault, "overflow"},
        {"%p: *[u32; 9] = call @dangling\n%r: [u32; 9] = load %p", Outcome::Fault, "outlived"},
        {"loop ^0 { continue ^0 }", Outcome::StepLimit, "1000 steps"},
        {"%huge: *[u32; 100000000] = var", Outcome::StepLimit, "memory"},
        {"store @shared, 1u32", Outcome::GpuState, "GPU"},
        {"%r: f32 = ddx 1.0f32", Outcome::GpuState, "`ddx`"},
        {"discard", Outcome::GpuState, "`discard`"},
        {"%r: u32 = select true, $N, 1u32", Outcome::Specialized, "specialization"},
        {"%r: *[u32; $N] = var", Outcome::Specialized, "specialization"},
        {"if false { store @shared, $N }", Outcome::Done, ""},
    };
    for (const auto& [body, outcome, words] : cases) {
        Module module = parse_items(format("{}{}\n}}", kStart, body));
        const Evaluation evaluation = run_last(module, 1000);
        EXPECT_EQ(evaluation.outcome, outcome) << body;
        EXPECT_NE(evaluation.message.find(words), std::string::npos) << evaluation.message;
    }
}

TEST(Evaluator, TracesTheCalls) {
    Module module = parse_items("fn @inner() {\nassert false\n}\nfn @outer() {\ncall @inner\n}");
    const auto first_span = [&](uint32_t function) {
        return module.functions[FunctionId(function)].body.spans[InstId(0)];
    };
    EXPECT_EQ(run_last(module).trace, (std::vector{first_span(0), first_span(1)}));
}

/// Makes each function when it is first called. It adds one to what the next gives, until `last`.
Evaluation evaluate_lazy_chain(Module& module, uint32_t last, bool is_last_broken) {
    std::deque<Body> bodies;
    const auto body_of = [&](FunctionId id) -> const Body* {
        if (id.index == last && is_last_broken) return nullptr;
        Builder builder(module);
        const Value rest =
            id.index == last ? module.u32(0) : builder.call(module.functions.push({.result = TypeTable::kU32}), {});
        builder.return_value(builder.binary(Op::Add, rest, module.u32(1)));
        return &bodies.emplace_back(builder.finish());
    };
    return evaluate(module, module.functions.push({.result = TypeTable::kU32}), body_of, 1'000'000);
}

TEST(Evaluator, TakesBodiesAsTheyAreMade) {
    Module complete;
    EXPECT_EQ(complete.known_bits(evaluate_lazy_chain(complete, 999, false).value), 1000U);
    Module broken;
    EXPECT_EQ(evaluate_lazy_chain(broken, 3, true).outcome, Outcome::Abandoned);
    Module endless;
    EXPECT_EQ(evaluate_lazy_chain(endless, UINT32_MAX, false).outcome, Outcome::StepLimit);
}

}  // namespace
}  // namespace umber::ir
