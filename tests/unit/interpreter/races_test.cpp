// What orders two accesses, and what does not. Whole kernels with planted bugs are in tests/conformance/bugs.
#include <random>

#include "tests/unit/interpreter/support.h"

namespace umber::test {
namespace {

using testing::HasSubstr;

/// Whether there is a report must not depend on the schedule, so this tries several.
std::string codes(const std::string& body, uint32_t groups = 1, const std::string& items = "") {
    std::vector<std::string> found;
    for (const uint32_t size : {4U, 32U, 64U}) {
        const RunResult result = interpret(kernel(body, items), {groups, {.subgroup_size = size}});
        found.push_back(summary(result).substr(0, 5));
    }
    EXPECT_THAT(found, testing::Each(found[0])) << body;
    return found[0];
}

TEST(Races, ShowBothAccessesAndTheirCalls) {
    const RunResult result =
        interpret(kernel("shared tile: [vec2; 64];\ntile[lane].y = 1.0;\ndata[lane] = peek(&tile, lane);",
                         "fn peek(t: &[vec2], i: u32) -> u32 {\nt[i ^ 1].y as u32 }"));
    EXPECT_EQ(summary(result), "E5004:7");
    for (const char* words : {"data race on `tile[1].y`", "read by invocation (0, 0, 0)",
                              "written by invocation (1, 0, 0)", "in this call to `peek`", "k.umb:4:14"}) {
        EXPECT_THAT(result.rendered, HasSubstr(words));
    }
}

TEST(Races, AreFoundWhicheverAccessRunsFirst) {
    EXPECT_EQ(codes("if lane == 0 { data[0] = 1; } if lane == 63 { data[1] = data[0]; }"), "E5004");
    EXPECT_EQ(codes("if lane == 63 { data[0] = 1; } if lane == 0 { data[1] = data[0]; }"), "E5004");
    EXPECT_EQ(codes("let x = data[0]; if lane == 0 { data[0] = x; }"), "E5004");
    EXPECT_EQ(codes("let x = data[0]; if lane == 63 { data[0] = x; }"), "E5004");
    EXPECT_EQ(codes("data[0] = 1;"), "E5004");
    EXPECT_EQ(codes("shared x: u32; if lane == 63 { x = 1; } if lane == 0 { data[0] = x; }"), "E5004");
    EXPECT_EQ(codes("let x = data[0]; barrier(); if id.x == 64 { data[0] = x; }", 2), "E5004");
}

TEST(Races, GoByTheScalar) {
    const std::string bytes = "#[compute(64)] fn k(#[local_index] i: u32, b: &mut [u8]) { b[i / N] += 1; }";
    EXPECT_EQ(summary(interpret(bytes + " const N: u32 = 1;")), "");
    EXPECT_EQ(summary(interpret(bytes + " const N: u32 = 2;")), "E5004:1");
    const std::string vector =
        "shared v: uvec4; if lane == 0 { v.xy = uvec2(1); } workgroup_barrier();"
        "if lane == 1 { v.z = 2; }";
    EXPECT_EQ(codes(vector + "data[lane] = dot(v.yx, v.xy);"), "");
    EXPECT_EQ(codes(vector + "data[lane] = dot(v.yx, v.xz);"), "E5004");
    EXPECT_EQ(codes(vector + "data[lane] = dot(v.yx, v.xw);"), "E5005");
}

TEST(Races, AnEnumHasOnlyItsOwnPayload) {
    EXPECT_EQ(codes("shared slots: [Option<Option<u32>>; 64];"
                    "slots[lane] = match lane % 3 { 0 => None, 1 => Some(None), _ => Some(Some(lane)) };"
                    "workgroup_barrier(); let copy = slots[63 - lane];"
                    "if let Some(Some(x)) = copy { assert!(x == 63 - lane); }"),
              "");
}

const std::string kLastGroupSums = R"(
    shared is_last: bool;
    data[id.x] = id.x;
    FENCE;
    if lane == 0 { is_last = flags[0].fetch_add(1) == 4; }
    barrier();
    if is_last { let mut sum = 0; for g in 0..5 { sum += data[g * 64 + lane]; } data[512 + lane] = sum; })";

std::string with(std::string text, const std::string& mark, const std::string& replacement) {
    return text.replace(text.find(mark), mark.size(), replacement);
}

TEST(Races, ABarrierAndAnAtomicHandDataToAnotherWorkgroup) {
    const std::string correct = with(kLastGroupSums, "FENCE", "barrier()");
    EXPECT_EQ(codes(correct, 5), "");
    EXPECT_EQ(word(interpret(kernel(correct), {5}), 513), 645U);
    EXPECT_EQ(codes(with(kLastGroupSums, "FENCE", ""), 5), "E5004");
    EXPECT_EQ(codes(with(kLastGroupSums, "FENCE", "workgroup_barrier()"), 5), "E5004");
    EXPECT_EQ(codes(with(kLastGroupSums, "FENCE", "barrier(); data[id.x] += 1"), 5), "E5004");
    EXPECT_EQ(codes(with(correct, "flags[0].fetch_add(1) == 4", "flags[group.x].fetch_add(1) + group.x == 4"), 5),
              "E5004");
}

TEST(Races, HandingOverIsTransitive) {
    const std::string chain = R"(
        if group.x > 0 && lane == 0 { while flags[group.x - 1].load() == 0 {} }
        barrier();
        if group.x == 0 { data[lane] = 7; } else if group.x == 4 { data[lane] += 1; }
        barrier();
        if lane == 0 { flags[group.x].store(1); })";
    EXPECT_EQ(codes(chain, 5), "");
    EXPECT_EQ(codes(with(chain, "group.x > 0", "group.x > 0 && group.x != 2"), 5), "E5004");
}

TEST(Races, ASubgroupMayWaitForALaterOne) {
    EXPECT_EQ(codes("if lane == 63 { flags[0].store(9); }"
                    "if lane == 0 { while flags[0].load() == 0 {} assert!(flags[0].load() == 9); }"),
              "");
}

TEST(Races, AnAtomicMustComeAfterItsInitializer) {
    const std::string count = "shared n: Atomic<u32>; if lane == 0 { n.store(0); } FENCE; n.fetch_add(1);";
    EXPECT_EQ(codes(with(count, "FENCE", "workgroup_barrier()"), 2), "");
    EXPECT_EQ(codes(with(count, "FENCE", "")), "E5005");
    EXPECT_EQ(codes(with(with(count, "FENCE", ""), "lane == 0", "lane == 63")), "E5005");
    EXPECT_EQ(codes(with(count, "FENCE", "n.store(0)")), "");
}

TEST(Races, ASubgroupBarrierOrdersOnlyTheLanesThatMeet) {
    const std::string swap = "shared t: [u32; 64]; t[lane] = lane; FENCE; data[lane] = t[lane ^ MASK];";
    const std::string fenced = with(swap, "FENCE", "std::subgroup::barrier()");
    EXPECT_EQ(codes(with(fenced, "MASK", "3")), "");
    EXPECT_EQ(codes(with(with(swap, "FENCE", "if lane % 4 != 0 { std::subgroup::barrier() }"), "MASK", "3")), "E5004");
    EXPECT_EQ(summary(interpret(kernel(with(fenced, "MASK", "8")), {1, {.subgroup_size = 16}})), "");
    EXPECT_EQ(summary(interpret(kernel(with(fenced, "MASK", "8")), {1, {.subgroup_size = 8}})), "E5004:2");
    EXPECT_EQ(codes("if lane == 0 { data[0] = 1; } if lane < 2 { std::subgroup::barrier(); }"
                    "if lane == 1 || lane == 2 { std::subgroup::barrier(); } if lane == 2 { data[0] = 2; }"),
              "");
}

TEST(Races, WorkgroupMemoryStartsAfreshInEachWorkgroup) {
    const std::string body = "shared x: u32; if id.x == 0 { x = 1; } workgroup_barrier(); data[id.x] = x;";
    EXPECT_EQ(codes(body, 1), "");
    EXPECT_EQ(codes(body, 2), "E5005");
}

/// Random straight-line accesses and barriers, judged by comparing every pair of accesses.
TEST(Races, AgreeWithComparingAllPairs) {
    struct Use {
        uint32_t group, lane, place, phase;
        bool is_write;
    };
    std::mt19937 random(4);
    const auto below = [&](uint32_t end) { return static_cast<uint32_t>(random() % end); };
    uint32_t racy = 0;
    constexpr uint32_t kPrograms = 80;
    for (uint32_t program = 0; program < kPrograms; ++program) {
        std::string body;
        std::vector<Use> uses;
        bool has_race = false;
        for (uint32_t step = 0, phase = 0; step < 6; ++step) {
            const uint32_t kind = below(8);
            if (kind < 3) {
                body += kind == 0 ? "workgroup_barrier();\n" : "barrier();\n";
                phase += kind == 0 ? 0 : 1;
                continue;
            }
            const Use use{below(8) / 7, below(3) * 21, below(2), phase, kind < 5};
            body += format("if id.x == {} {{ data[{}] = data[{}]; }}\n", use.group * 64 + use.lane,
                           use.is_write ? use.place : 8 + step, use.is_write ? 8 + step : use.place);
            for (const Use& other : uses) {
                const bool is_ordered = other.group == use.group && (other.lane == use.lane || other.phase != phase);
                has_race |= other.place == use.place && (other.is_write || use.is_write) && !is_ordered;
            }
            uses.push_back(use);
        }
        racy += has_race ? 1 : 0;
        EXPECT_EQ(summary(interpret(kernel(body), {2})).substr(0, 5), has_race ? "E5004" : "") << body;
    }
    EXPECT_GT(racy, kPrograms / 4);
    EXPECT_LT(racy, kPrograms * 3 / 4);
}

}  // namespace
}  // namespace umber::test
