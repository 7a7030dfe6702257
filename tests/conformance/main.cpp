// Runs the cases under tests/conformance and tests/reference. The program needs nothing but those folders and a
// Vulkan driver, so that it can be carried to a machine with another GPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>

#include "ir/support/format.h"
#include "tests/conformance/execute.h"
#include "tests/conformance/msl_check.h"
#include "tests/conformance/text_routes.h"
#include "tests/conformance/values.h"
#include "tests/harness/add_test.h"

namespace umber::conformance {
namespace {

constexpr const char* kUsage = R"(usage: conformance_tests [GOOGLETEST FLAGS] [FLAGS] [FILE.umb...]
  --root FOLDER          the repository (default: the working directory)
  --no-layers            run without the validation layers
  --no-text              leave out the text targets
  --checks MODE          what each run is repeated with: off, safe (the default) or debug
  --save-modules FOLDER  run nothing, but write every module as NAME[-scalar].ENVIRONMENT.spv
)";

struct Settings {
    std::string root = ".";
    bool use_layers = true;
    bool runs_text = true;
    Checks checks = Checks::Safe;
    std::string module_folder;
    std::vector<std::string> cases;
};

std::optional<Settings> parse_flags(const std::vector<std::string>& words) {
    Settings settings;
    for (size_t i = 0; i < words.size(); ++i) {
        const bool has_value = i + 1 < words.size();
        if (words[i] == "--no-layers") {
            settings.use_layers = false;
        } else if (words[i] == "--no-text") {
            settings.runs_text = false;
        } else if (words[i] == "--checks" && has_value) {
            const std::optional<Checks> checks = harness::checks_named(words[++i]);
            if (!checks) return std::nullopt;
            settings.checks = *checks;
        } else if (words[i] == "--root" && has_value) {
            settings.root = words[++i];
        } else if (words[i] == "--save-modules" && has_value) {
            settings.module_folder = words[++i];
        } else if (words[i].ends_with(".umb")) {
            settings.cases.push_back(words[i]);
        } else {
            return std::nullopt;
        }
    }
    return settings;
}

/// By each `optional` feature that the device lacks, the runs that were left out, as `folder.file:line`.
using LeftOutRuns = std::map<std::string, std::vector<std::string>>;

void print_left_out(const LeftOutRuns& left_out) {
    for (const auto& [feature, runs] : left_out) {
        std::cout << format("spirv: {} runs left out, as the device lacks `{}` for them:", runs.size(), feature);
        for (const std::string& run : runs) std::cout << ' ' << run;
        std::cout << '\n';
    }
}

void add_case(const std::string& path, Runner* runner, const Settings& settings, LeftOutRuns& left_out) {
    const std::string module_folder = settings.module_folder;
    const harness::TestName name = harness::test_name(path);
    Session session{.runner = runner, .checks = settings.checks};
    if (!module_folder.empty()) {
        session.on_module = [=](const std::string& label, const Output& module) {
            const bool is_scalar = std::ranges::count(module.features, spirv::Feature::ScalarLayout) != 0;
            std::ofstream file(format("{}/{}-{}-{}{}.vulkan1.{}.spv", module_folder, name.suite, name.name, label,
                                      is_scalar ? "-scalar" : "", static_cast<int>(module.environment)),
                               std::ios::binary);
            file.write(reinterpret_cast<const char*>(module.words.data()),
                       static_cast<std::streamsize>(module.words.size() * sizeof(uint32_t)));
            EXPECT_TRUE(file.flush());
        };
    }
    harness::add_test(name, path, [=, &left_out] {
        const Verdict verdict = execute_case(path, harness::read_file(path), session);
        for (const auto& [line, feature] : verdict.left_out) {
            left_out[feature].push_back(format("{}.{}:{}", name.suite, name.name, line));
        }
        for (const std::string& failure : verdict.failures) ADD_FAILURE_AT(path.c_str(), 1) << failure;
        if (verdict.failures.empty() && !verdict.unsupported.empty()) GTEST_SKIP() << verdict.unsupported;
    });
}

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

int run_tests(Settings settings) {
    std::optional<Runner> runner;
    if (settings.module_folder.empty()) {
        runner.emplace(RunnerOptions{.validate = settings.use_layers});
        if (runner->status() != Status::Success) throw harness::Failure(runner->error());
        std::cout << "Device: " << runner->device_name() << '\n';
        harness::add_test({"Harness", "FailsWrongCases"}, __FILE__, [&] { expect_wrong_cases_to_fail(*runner); });
        harness::add_test({"Harness", "FailsWrongMarks"}, __FILE__, [&] { expect_wrong_marks_to_fail(*runner); });
        harness::add_test({"Harness", "CountsLeftOutRuns"}, __FILE__,
                          [&] { expect_left_out_runs_to_be_counted(*runner); });
    }
    if (settings.cases.empty()) {
        for (const char* folder : {"/tests/conformance", "/tests/reference"}) {
            for (const std::string& path : harness::find_cases(settings.root + folder)) settings.cases.push_back(path);
        }
    }
    LeftOutRuns left_out;
    for (const std::string& path : settings.cases) add_case(path, runner ? &*runner : nullptr, settings, left_out);
    std::optional<TextRoutes> text_routes;
    if (runner && settings.runs_text) {
        add_msl_tests(settings.root, settings.cases);
        text_routes.emplace(*runner);
        for (const std::string& path : settings.cases) text_routes->add_case(path, {.runner = &*runner});
    }
    const int status = RUN_ALL_TESTS();
    if (text_routes) std::cout << text_routes->summary();
    print_left_out(left_out);
    return status;
}

}  // namespace
}  // namespace umber::conformance

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const auto settings = umber::conformance::parse_flags({argv + 1, argv + argc});
    if (!settings) {
        std::cerr << umber::conformance::kUsage;
        return 2;
    }
    try {
        return umber::conformance::run_tests(*settings);
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 2;
    }
}
