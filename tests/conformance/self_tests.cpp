#include "tests/conformance/self_tests.h"

#include <gtest/gtest.h>

#include "ir/support/format.h"
#include "tests/conformance/execute.h"
#include "tests/conformance/values.h"
#include "tests/harness/add_test.h"

namespace umber::conformance {
namespace {

/// Each kind of expectation must be able to fail.
void expect_wrong_cases_to_fail(Runner& runner) {
    const std::string kernel = "\n#[compute(1)] fn k(out: &mut [u32]) { out[0] = 7; }";
    auto failures = [&](const std::string& lines) {
        return execute_case("case.umb", lines + kernel, {.runner = &runner}).failures;
    };
    EXPECT_EQ(failures("//@ run\n//@ expect out: 7\n//@ binding out 0 0\n//@ spirv has OpStore"),
              std::vector<std::string>());
    for (const char* wrong :
         {"//@ run\n//@ expect out: 8", "//@ run\n//@ expect other: 7", "//@ compile\n//@ binding out 0 1",
          "//@ compile\n//@ spirv lacks OpStore", "//@ compile\n//@ spirv has OpKill",
          "//@ compile\n//@ instructions k <= 1", "//@ compile\nfn broken(",
          "//@ run --checks debug\n//@ expect out: 7\n//@ prints 7",
          "//@ run --checks debug\n//@ expect out: 7\n//~ fault: 7",
          "//@ run --checks debug --entry f\n//@ expect out: 0\n#[compute(1)] fn f(out: &mut [u32]) { out[1] = 7; }"}) {
        EXPECT_EQ(failures(wrong).size(), 1U) << wrong;
    }
    for (const char* malformed : {"", "//@ run", "//@ compile\n//@ expct out: 7", "//@ run\n//@ expect out: u8 256"}) {
        EXPECT_THROW(failures(malformed), harness::Failure) << malformed;
    }
}

void expect_wrong_marks_to_fail(Runner& runner) {
    auto failures = [&](const std::string& write, const std::string& between, const std::string& read) {
        const std::string text = format(R"(//@ run --bug
//@ expect out: 7 7
#[option] const BUG: bool = false;
#[compute(2)] fn k(#[local_index] i: u32, out: &mut [u32]) {{
    shared slot: u32;
    if i == 0 {{ slot = 7; }} {}
    if !BUG {{ barrier(); }} {}
    out[i] = slot; {}
}})",
                                        write, between, read);
        return execute_case("case.umb", text, {.runner = &runner}).failures.size();
    };
    const std::string race = "//~ race a";
    EXPECT_EQ(failures(race, "", race), 0U);
    EXPECT_EQ(failures("", "", ""), 1U);
    EXPECT_EQ(failures("", "", race), 1U);
    EXPECT_EQ(failures("", race, race), 1U);
    EXPECT_EQ(failures(race, race, ""), 1U);
    EXPECT_EQ(failures(race, "//~ error[E5006]", race), 1U);
}

/// No device has a matrix of this shape.
void expect_left_out_runs_to_be_counted(Runner& runner) {
    const std::string text = R"(//@ run
//@ expect out: f32 0
use std::cooperative::{Accumulator, Layout};
#[compute(64)] fn k(out: &mut [f32]) { Accumulator::<f32, 1, 1>::splat(0.0).store(out, 1, Layout::RowMajor); })";
    const Verdict optional = execute_case("case.umb", "//@ optional cooperativeMatrix\n" + text, {.runner = &runner});
    EXPECT_EQ(optional.left_out, (std::map<uint32_t, std::string>{{2, "cooperativeMatrix"}}));
    EXPECT_EQ(optional.unsupported, "");
    const Verdict required = execute_case("case.umb", text, {.runner = &runner});
    EXPECT_TRUE(required.left_out.empty());
    EXPECT_NE(required.unsupported, "");
}

bool agree(const char* expected, const char* actual) {
    return describe_difference(parse_values(expected, ""), parse_values(actual, "").bytes).empty();
}

TEST(HarnessValues, AreEncodedAsTheDeviceStoresThem) {
    EXPECT_TRUE(agree("0x3f800000 0xff800000 0xfffffffe", "f32 1 -inf i32 -2"));
    EXPECT_TRUE(agree("u16 0x3c00 0xc100 1 0x7bff 0x7c00 0 0x3555", "f16 1 -2.5 6e-8 65504 65520 0 0.3333"));
    EXPECT_TRUE(agree("0x02020100 0 0x3ff00000", "u8 0..2, 2*2 f64 1"));
    EXPECT_FALSE(agree("1 2", "1"));
}

TEST(HarnessValues, DifferOnlyWithinTheirTolerance) {
    EXPECT_TRUE(agree("f32 nan 0 _ ~1e-3 100", "f32 -nan -0 5 100.05"));
    EXPECT_FALSE(agree("f32 ~1e-3 100", "f32 100.2"));
    EXPECT_FALSE(agree("f32 1", "f32 1.0000001"));
    EXPECT_FALSE(agree("f32 ~1 1", "f32 nan"));
    EXPECT_FALSE(agree("f32 ~1 inf", "f32 1e38"));
    EXPECT_TRUE(agree("u8 ~1 128", "u8 127"));
    EXPECT_FALSE(agree("u8 ~1 128", "u8 130"));
}

}  // namespace

void add_self_tests(Runner& runner) {
    harness::add_test({"Harness", "FailsWrongCases"}, __FILE__, [&] { expect_wrong_cases_to_fail(runner); });
    harness::add_test({"Harness", "FailsWrongMarks"}, __FILE__, [&] { expect_wrong_marks_to_fail(runner); });
    harness::add_test({"Harness", "CountsLeftOutRuns"}, __FILE__, [&] { expect_left_out_runs_to_be_counted(runner); });
}

}  // namespace umber::conformance
