// The other reports: where they point, what they say, and what runs after them.
#include "tests/unit/interpreter/support.h"

namespace umber::test {
namespace {

using testing::HasSubstr;

void expect_fault(const std::string& source, const std::string& expected, const std::vector<std::string>& words,
                  const Job& job = {}) {
    const RunResult result = interpret(source, job);
    EXPECT_EQ(result.status, Status::ProgramError);
    EXPECT_EQ(summary(result), expected) << result.rendered;
    for (const std::string& part : words) EXPECT_THAT(result.rendered, HasSubstr(part));
}

TEST(Faults, NameTheirInvocationAndCalls) {
    expect_fault(kernel("data[id.x] = outer(id.x);",
                        "fn outer(x: u32) -> u32 { inner(x) }\n"
                        "fn inner(x: u32) -> u32 { 1 / (x - 70) }"),
                 "E5002:5",
                 {"division by zero", "in this call to `inner`", "in this call to `outer`",
                  "invocation (70, 0, 0), which is (6, 0, 0) in workgroup (1, 0, 0)"},
                 {2});
    expect_fault(kernel("data[lane] = (ivec2(1, i32::MIN) % (lane as i32 - 100).max(-1)).x as u32;"), "E5002:2",
                 {"overflow"});
}

TEST(Faults, InTheLibraryAreShownAtTheUsersLine) {
    expect_fault(kernel("let part = &data[lane..8];\nflags[0].store(part.len());"), "E5003:2",
                 {"invocation (9, 0, 0)"});
    expect_fault(kernel("data[lane] = lane.div_ceil(lane);"), "E5002:2", {"invocation (0, 0, 0)"});
}

TEST(Faults, EveryKindOfIndexIsChecked) {
    for (const char* place : {"[lane; 4][lane]", "[1, 2, 3, 4][lane]", "uvec4(lane)[lane]", "data[100..104][lane]",
                              "(mat4::IDENTITY * lane as f32)[lane].x as u32"}) {
        expect_fault(kernel(format("flags[0].store({});", place)), "E5001:2",
                     {"index 4 is out of range for a length of 4"});
    }
    expect_fault(kernel("shared rows: [[u32; 8]; 64];\nrows[lane][lane] = 1;"), "E5001:3", {"index 8 is"});
}

TEST(Faults, AViewIsCheckedWhereItIsMade) {
    expect_fault(kernel("let mut a = [0; 4];\nlet view = &mut a[lane];\n*view = 1;"), "E5001:3", {"index 4 is"});
    expect_fault(kernel("let a = [lane; 4];\nlet _unused = &a[lane];"), "E5001:3", {"index 4 is"});
}

TEST(Faults, StopTheInvocationAndCauseNoOthers) {
    const RunResult result =
        interpret(kernel("shared tile: [u32; 64];\nassert!(id.x != 5);\ntile[lane] = 1; data[id.x] = 1;\n"
                         "barrier();\ndata[id.x] += 10 / tile[63 - lane];"),
                  {2});
    EXPECT_EQ(summary(result), "E5003:3");
    EXPECT_EQ(word(result, 5), 0U);
    EXPECT_EQ(word(result, 6), 1U);
    EXPECT_EQ(word(result, 64), 11U);
    expect_fault(kernel("if id.x == 0 { assert!(data[0] == 1); flags[0].store(1); }\n"
                        "if id.x == 64 { while flags[0].load() == 0 {} }"),
                 "E5003:2", {}, {2, {.step_limit = 10'000}});
}

TEST(Faults, ABarrierNeedsTheWholeWorkgroupAtOnce) {
    expect_fault(kernel("if lane < 40 {\nbarrier(); }"), "E5006:3",
                 {"only 40 of the workgroup's 64 invocations", "invocation (40, 0, 0) missed it"});
    expect_fault(kernel("if lane < 32 {\nwait(); } else {\nwait(); }", "fn wait() { barrier(); }"), "E5006:6",
                 {"only 32", "k.umb:3:1", "k.umb:4:1"});
    expect_fault(kernel("for round in 0..2 { if round == lane / 32 {\nbarrier(); } }"), "E5006:3", {"only 32"});
    EXPECT_EQ(summary(interpret(kernel("for round in 0..2 { for _ in 0..lane + round {} barrier(); }"))), "");
}

TEST(Faults, TheStepLimitBlamesTheLoopThatDoesNotEnd) {
    const std::string source = kernel("while data[lane] < 1000 {\ndata[lane] += sum(STEP); }",
                                      "fn sum(x: u32) -> u32 { let mut s = 0;\nfor _ in 0..20 { s += x; } s }\n"
                                      "#[spec(0)] const STEP: u32 = 0;");
    expect_fault(source, "E5007:2", {"step limit of 2000000", "--step-limit"}, {1, {.step_limit = 2'000'000}});
    // Each workgroup has the whole limit.
    EXPECT_EQ(summary(interpret(kernel("for _ in 0..50 { data[id.x] += 1; }"), {16, {.step_limit = 100'000}})), "");
    EXPECT_EQ(summary(interpret(source, {1, {.step_limit = 2'000'000}, {"STEP=50"}})), "");
}

TEST(Faults, OnlyTheFirstNanIsReportedAndOnlyOnRequest) {
    const std::string source = kernel("let x = (3.0 - lane as f32).sqrt();\ndata[lane] = (x * 2.0 / 0.0).to_bits();");
    EXPECT_EQ(summary(interpret(source)), "");
    expect_fault(source, "E5008:2", {"`sqrt` of -1.0 makes a NaN", "invocation (4, 0, 0)"}, {1, {.report_nan = true}});
    expect_fault(kernel("let far = f32::INFINITY + lane as f32;\ndata[lane] = (far + (2000.0 * lane as f32) as f16 as "
                        "f32) as u32;"),
                 "E5008:3", {"makes an infinity", "invocation (33, 0, 0)"}, {1, {.report_nan = true}});
}

TEST(Faults, AFunctionOfTheLibraryIsOneOperation) {
    const std::string body = R"(
        let x = lane as f32 - 32.0;
        let v = vec3(x, 0.0, 0.0);
        let sum = x.powf(3.0) + x.powf(0.0) + x.powi(2) + x.powi(0) + x.abs().powf(0.5) + x.signum() + x.cbrt()
            + x.round() + x.rem_euclid(3.0) + x.hypot(x) + x.atan2(x) + x.tanh() + x.exp_m1() + x.abs().ln_1p()
            + v.normalize_or_zero().x + refract(vec3(0.8, -0.6, 0.0), vec3(0.0, 1.0, 0.0), x.abs()).x;
        data[lane] = sum as u32;)";
    const RunResult result = interpret(kernel(body), {1, {.report_nan = true}});
    EXPECT_EQ(result.rendered, "");
    EXPECT_TRUE(result.ok());
    expect_fault(kernel("data[lane] = (1.0 - lane as f32).powf(0.5) as u32;"), "E5008:2",
                 {"`powf` of -1.0 and 0.5 makes a NaN"}, {1, {.report_nan = true}});
}

TEST(Jobs, SpecializationSizesArraysAndWorkgroups) {
    const std::string source = R"(#[spec(0)] const N: u32 = 4;
        #[compute(N)] fn k(#[local_index] lane: u32, data: &mut [u32]) {
            shared tile: [u32; 128 / N];
            let mut own = [0; N];
            own[lane] = lane;
            tile[lane] = own[lane];
            workgroup_barrier();
            data[lane] = tile[N - 1 - lane];
        })";
    EXPECT_EQ(word(interpret(source, {.settings = {"N=11"}}), 0), 10U);
    expect_fault(source, "E5001:6", {"index 10 is out of range for a length of 10"}, {.settings = {"N=12"}});
    EXPECT_EQ(interpret(source, {.settings = {"N=0"}}).status, Status::BadRequest);
}

TEST(Jobs, ThatAreTooLargeOrWrongAreRefused) {
    EXPECT_THAT(summary(interpret("#[compute(64, 32)] fn k() {}")), HasSubstr("at most 1024 invocations"));
    EXPECT_THAT(summary(interpret(kernel(""), {UINT32_MAX})), HasSubstr("workgroups"));
    EXPECT_THAT(summary(interpret(kernel(""), {1, {.subgroup_size = 24}})), HasSubstr("not 24"));
    const std::string huge = kernel("let mut a = [0; N]; a[lane] = 1;", "#[spec(0)] const N: u32 = 64;");
    EXPECT_EQ(interpret(huge, {.settings = {"N=4000000000"}}).status, Status::Unsupported);
    EXPECT_TRUE(interpret(kernel("assert!(false);"), {0}).ok());

    const CompileResult spirv = harness::compiler().compile({"k.umb", kernel("")}, {.reflect = true});
    EXPECT_THAT(Runner({.device = DeviceKind::Cpu}).dispatch(spirv, {}).error, HasSubstr("for the interpreter"));
}

TEST(Jobs, CountEachInstructionOnceForEachInvocation) {
    const Source source{"k.uir", R"(uir 1
        global @lane: u32 input builtin(local_index)
        fn @main() {
            %lane: u32 = load @lane
            %is_low: bool = lt %lane, 3u32
            if %is_low {
                print %lane, "lane {u32}"
            }
            return
        }
        entry compute main = @main size(10u32, 1u32, 1u32))"};
    const CompileResult program = harness::compiler().compile(source, {.target = Target::Interpreter});
    const RunResult result = Runner({.device = DeviceKind::Cpu}).dispatch(program, {});
    // All ten run `load`, `lt`, `if`, an arm's `break` and `return`.
    EXPECT_EQ(result.steps, 10 * 5 + 3U) << program.rendered;
    ASSERT_EQ(result.printed.size(), 3U);
    EXPECT_EQ(result.printed[2].text + ", " + result.printed[2].invocation, "lane 2, invocation (2, 0, 0)");
}

}  // namespace
}  // namespace umber::test
