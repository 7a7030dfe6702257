// Checks the cases under tests/diagnostics, the examples in the manual, and the standard library.
#include <gtest/gtest.h>

#include <map>

#include "ir/support/format.h"
#include "tests/diagnostics/expectations.h"
#include "tests/diagnostics/manual.h"
#include "tests/harness/add_test.h"
#include "tests/harness/marks.h"

namespace umber::diagnostics_test {
namespace {

using harness::find_files;
using harness::read_file;

constexpr const char* kCaseFolder = UMBER_SOURCE_DIR "/tests/diagnostics";

void add_case(const std::string& path) {
    harness::add_test(harness::test_name(path), path, [path] {
        const std::string report = judge_case(path, read_file(path));
        if (!report.empty()) ADD_FAILURE_AT(path.c_str(), 1) << report;
    });
}

void add_page(const std::string& path) {
    for (const Example& example : find_examples(read_file(path))) {
        const harness::TestName page = harness::test_name(path);
        harness::add_test({"manual", format("{}_{}_{}", page.suite, page.name, example.line)}, path, [path, example] {
            const std::string report = judge_example(example.source, example.codes);
            if (!report.empty()) ADD_FAILURE_AT(path.c_str(), static_cast<int>(example.line)) << report;
        });
    }
}

struct Declaration {
    std::string code;
    std::string name;  ///< Of the constant.
    std::string path;
};

/// Reads every `DiagnosticCode kName{"E1234"}`.
std::vector<Declaration> declared_codes() {
    std::vector<Declaration> declarations;
    for (const char* folder : {"/frontend", "/ir", "/passes", "/backends", "/tools"}) {
        for (const std::string& path : find_files(UMBER_SOURCE_DIR + std::string(folder), "codes.h")) {
            const std::string text = read_file(path);
            for (const std::string_view declaration : harness::split(text, "DiagnosticCode ")) {
                const std::vector<std::string> words = harness::split_words(declaration, " \n{}=\"");
                if (words.size() >= 2 && is_code(words[1])) declarations.push_back({words[1], words[0], path});
            }
        }
    }
    return declarations;
}

TEST(Codes, EachIsExpectedBySomeTest) {
    std::string tests;
    for (const char* folder : {kCaseFolder, UMBER_SOURCE_DIR "/tests/conformance/bugs"}) {
        for (const std::string& path : find_files(folder, ".umb")) {
            for (const auto& mark : harness::find_expectations(path, read_file(path))) tests += mark.code + " ";
        }
    }
    for (const std::string& path : find_files(UMBER_SOURCE_DIR "/tests", "")) {
        const bool is_harness = path.starts_with(kCaseFolder);
        if (!is_harness && (path.ends_with(".cpp") || path.ends_with(".uir") || path.ends_with("_test.py")))
            tests += read_file(path);
    }
    const std::vector<Declaration> declarations = declared_codes();
    EXPECT_FALSE(declarations.empty());
    for (const auto& [code, name, path] : declarations) {
        EXPECT_TRUE(tests.find(code) != tests.npos || tests.find(name) != tests.npos)
            << "no test expects " << code << " (" << name << " in " << path << ")";
    }
}

// Only rustc's codes, which start with E0, may stand for a mistake that two stages find.
TEST(Codes, OursAreDeclaredOnce) {
    std::map<std::string, std::string> names;
    for (const auto& [code, name, path] : declared_codes()) {
        const auto [first, is_new] = names.emplace(code, name);
        EXPECT_TRUE(is_new || code.starts_with("E0")) << code << " is both " << first->second << " and " << name;
    }
}

TEST(Harness, FailsWrongCases) {
    const std::string mistake = "pub fn f() -> u32 { true } ";
    EXPECT_EQ(judge_case("case.umb", mistake + "//~ error[E0308]: u32 ... bool"), "");
    EXPECT_EQ(judge_case("case.umb", mistake + "\n//~^ error[E0308]"), "");
    for (const char* mark : {"", "//~ error[E0425]", "//~ warning[E0308]", "//~ error[E0308]: u32 ... giraffe",
                             "\n//~ error[E0308]", "//~ error[E0308] //~ error[E0308]"}) {
        EXPECT_NE(judge_case("case.umb", mistake + mark), "") << mark;
    }
    EXPECT_EQ(judge_example(mistake, {"E0308"}), "");
    EXPECT_NE(judge_example(mistake, {}), "");
    EXPECT_NE(judge_example("", {"E0308"}), "");
}

TEST(Harness, AssemblesExamples) {
    const std::vector<Example> examples =
        find_examples("```sh\nls\n```\n<!-- hidden: A -->\n```rust\nB\n```\n```rust,continued,body,E0308\nC\n```\n");
    ASSERT_EQ(examples.size(), 2U);
    EXPECT_EQ(examples[1].line, 8U);
    EXPECT_EQ(harness::split_words(examples[1].source, " \n"),
              (std::vector<std::string>{"A", "B", "fn", "example_8()", "{", "C", ";}"}));
    EXPECT_EQ(examples[1].codes, std::vector<std::string>{"E0308"});
}

}  // namespace
}  // namespace umber::diagnostics_test

int main(int argc, char** argv) {
    using namespace umber::diagnostics_test;
    testing::InitGoogleTest(&argc, argv);
    try {
        for (const std::string& path : umber::harness::find_cases(kCaseFolder)) add_case(path);
        for (const std::string& path : find_files(UMBER_SOURCE_DIR "/docs", ".md")) {
            // These need commands and further files, so tests/manual runs them.
            if (path.find("/docs/errors/") == path.npos && path.find("/docs/tutorial/") == path.npos) add_page(path);
        }
        add_page(UMBER_SOURCE_DIR "/README.md");
    } catch (const std::exception& error) {
        // The other tests can still say something.
        umber::harness::add_test({"manual", "can_be_read"}, __FILE__,
                                 [why = std::string(error.what())] { FAIL() << why; });
    }
    return RUN_ALL_TESTS();
}
