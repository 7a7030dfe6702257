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
#include "tests/conformance/self_tests.h"
#include "tests/conformance/text_routes.h"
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

int run_tests(Settings settings) {
    std::optional<Runner> runner;
    if (settings.module_folder.empty()) {
        runner.emplace(RunnerOptions{.validate = settings.use_layers});
        if (runner->status() != Status::Success) throw harness::Failure(runner->error());
        std::cout << "Device: " << runner->device_name() << '\n';
        add_self_tests(*runner);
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
