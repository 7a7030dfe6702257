// The repository's folders, and which of them may include which. docs/architecture.md gives the reasons.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "tests/harness/case_files.h"

namespace umber {
namespace {

struct Rule {
    std::string_view folder;
    std::vector<std::string_view> may_include;
};

/// The first rule whose folder holds the file decides.
bool may_include(std::string_view file, std::string_view header) {
    static const std::vector<Rule> kRules{
        {"ir/support/", {"ir/support/"}},
        {"ir/", {"ir/"}},
        {"stdlib/", {"ir/", "frontend/", "stdlib/"}},
        {"frontend/syntax/", {"ir/", "frontend/syntax/"}},
        {"frontend/", {"ir/", "frontend/"}},
        {"passes/analysis/", {"ir/", "passes/analysis/"}},
        {"passes/", {"ir/", "passes/"}},
        {"backends/", {"ir/", "backends/", "passes/analysis/"}},
        // The command is a client of the library, with no compiler logic of its own: it sees only plain data.
        {"tools/cli/",
         {"tools/cli/", "tools/lib/", "tools/doc/site.h", "tools/fmt/format.h", "tools/lsp/serve.h", "ir/support/",
          "ir/scalar_bits.h", "backends/reflect/interface.h", "backends/cross/options.h", "backends/device/data.h",
          "backends/device/formats.h", "backends/device/values.h", "backends/device/refuse.h"}},
        {"tools/", {"ir/", "frontend/", "passes/", "backends/", "stdlib/", "tools/"}},
    };
    const auto rule =
        std::find_if(kRules.begin(), kRules.end(), [&](const Rule& r) { return file.starts_with(r.folder); });
    return rule != kRules.end() && header.find("..") == header.npos &&
           std::any_of(rule->may_include.begin(), rule->may_include.end(),
                       [&](std::string_view folder) { return header.starts_with(folder); });
}

TEST(Layout, RulesForbidIncludesAgainstTheFlow) {
    EXPECT_TRUE(may_include("backends/spirv/emit.cpp", "passes/analysis/call_graph.h"));
    EXPECT_FALSE(may_include("backends/spirv/emit.cpp", "passes/pipeline.h"));
    EXPECT_FALSE(may_include("passes/pipeline.cpp", "ir/../frontend/frontend.h"));
    EXPECT_FALSE(may_include("ir/support/arena.h", "ir/module.h"));
}

TEST(Layout, EachFolderIncludesOnlyWhatItMay) {
    const std::string root = UMBER_SOURCE_DIR "/";
    size_t includes = 0;
    for (const char* folder : {"ir", "stdlib", "frontend", "passes", "backends", "tools"}) {
        for (const std::string& path : harness::find_files(root + folder, "")) {
            if (!path.ends_with(".h") && !path.ends_with(".cpp")) continue;
            const std::string text = harness::read_file(path);
            for (const std::string_view line : harness::split(text, "\n")) {
                if (!line.starts_with("#include \"")) continue;
                ++includes;
                EXPECT_TRUE(may_include(path.substr(root.size()), harness::split(line, "\"")[1]))
                    << path << ": " << line;
            }
        }
    }
    EXPECT_GT(includes, 0U);
}

TEST(Layout, TheTopLevelHasExactlyItsFolders) {
    std::set<std::string> folders;
    for (const auto& entry : std::filesystem::directory_iterator(UMBER_SOURCE_DIR)) {
        const std::string name = entry.path().filename();
        if (entry.is_directory() && !name.starts_with('.') && !name.starts_with("build")) folders.insert(name);
    }
    EXPECT_EQ(folders,
              (std::set<std::string>{"backends", "docs", "frontend", "ir", "passes", "stdlib", "tests", "tools"}));
}

}  // namespace
}  // namespace umber
