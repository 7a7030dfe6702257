// rustfmt's own settings, so that a file which is also Rust gets one layout from both tools.
#include <filesystem>

#include "tools/fmt/format.h"
#include "tools/lib/files.h"
#include "tools/lib/toml_reader.h"

namespace umber::fmt {
namespace {

constexpr uint64_t kMaxSettingsBytes = 16 << 10;
constexpr int64_t kLeastMaxWidth = 20, kGreatestMaxWidth = 10'000;

/// Gives what is wrong. The keys that are not ours are rustfmt's business.
std::string read_settings(const std::string& path, Style& style) {
    const FileContents contents = read_file(path, kMaxSettingsBytes);
    if (contents.error != 0) return describe_error(contents.error);
    const toml::parse_result parsed = toml::parse(contents.bytes);
    if (!parsed) return format("line {} is not TOML", parsed.error().source().begin.line);

    if (const toml::node* node = parsed.table().get("max_width")) {
        const int64_t width = node->value_exact<int64_t>().value_or(0);
        if (width < kLeastMaxWidth || width > kGreatestMaxWidth) {
            return format("`max_width` must be a whole number from {} to {}", kLeastMaxWidth, kGreatestMaxWidth);
        }
        style.max_width = static_cast<int>(width);
    }
    if (const toml::node* node = parsed.table().get("use_small_heuristics")) {
        std::string name = node->value_exact<std::string>().value_or("");
        for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        if (name == "max") {
            style.use_small_heuristics = Style::Heuristics::Max;
        } else if (name == "off") {
            style.use_small_heuristics = Style::Heuristics::Off;
        } else if (name != "default") {
            return R"(`use_small_heuristics` must be "Default", "Max" or "Off")";
        }
    }
    return "";
}

}  // namespace

FoundStyle find_style(const std::string& path) {
    std::error_code ignored;
    std::filesystem::path folder = std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    FoundStyle found;
    while (folder.has_relative_path()) {
        folder = folder.parent_path();
        for (const char* name : {".rustfmt.toml", "rustfmt.toml"}) {
            const std::string settings = folder / name;
            if (!is_regular_file(settings)) continue;
            const std::string problem = read_settings(settings, found.style);
            if (!problem.empty()) found.error = format("cannot use `{}`: {}", settings, problem);
            return found;
        }
    }
    return found;
}

}  // namespace umber::fmt
