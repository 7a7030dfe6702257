// Runs each `PASS/CASE.uir` below this folder. The text up to the line `// ---` is given to the pass, and the rest is
// what must come out. With UMBER_UPDATE_EXPECTED=1 in the environment, the rest is rewritten instead.
// A function named `probe` is evaluated before and after the pass, and must give the same.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "ir/text.h"
#include "tests/passes/named_passes.h"

namespace umber::passes::test {
namespace {

constexpr std::string_view kSeparator = "// ---\n";
constexpr std::string_view kUnchanged = "// unchanged\n";

std::vector<std::filesystem::path> find_cases() {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(UMBER_SOURCE_DIR "/tests/passes")) {
        if (entry.path().extension() == ".uir") paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    return paths;
}

std::string pass_of(const std::filesystem::path& path) { return path.parent_path().filename().string(); }

class TextCase : public testing::TestWithParam<std::filesystem::path> {};

TEST_P(TextCase, Matches) {
    std::ostringstream contents;
    contents << std::ifstream(GetParam()).rdbuf();
    const std::string text = contents.str();
    const std::string input = text.substr(0, text.find(kSeparator));

    ir::Module module = parse_module(GetParam().string(), input);
    const std::string before = ir::print(module);
    const bool has_probe = input.find("fn @probe(") != std::string::npos;
    const uint64_t expected = has_probe ? run_probe(module) : 0;
    run_and_verify(pass_named(pass_of(GetParam())), module);
    if (has_probe) {
        EXPECT_EQ(run_probe(module), expected);
    }
    const std::string after = ir::print(module);
    const std::string actual = std::string(kSeparator).append(after == before ? kUnchanged : after);

    if (std::getenv("UMBER_UPDATE_EXPECTED") != nullptr) {  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
        std::ofstream(GetParam()) << input << actual;
    } else {
        EXPECT_EQ(text.substr(input.size()), actual) << "If this is right, run again with UMBER_UPDATE_EXPECTED=1.";
    }
}

INSTANTIATE_TEST_SUITE_P(Passes, TextCase, testing::ValuesIn(find_cases()), [](const auto& instance) {
    return pass_of(instance.param) + "_" + instance.param.stem().string();
});

}  // namespace
}  // namespace umber::passes::test
