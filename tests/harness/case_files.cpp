#include "tests/harness/case_files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

namespace umber::harness {

namespace fs = std::filesystem;

std::vector<std::string> find_files(const std::string& folder, std::string_view extension) {
    std::vector<std::string> paths;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.path().string().ends_with(extension)) paths.push_back(entry.path());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

std::vector<std::string> find_cases(const std::string& folder) {
    std::vector<std::string> paths = find_files(folder, ".umb");
    std::erase_if(paths, [&](const std::string& path) { return path.find("/modules/", folder.size()) != path.npos; });
    return paths;
}

TestName test_name(const std::string& path) {
    // GoogleTest's filters give `-` and `.` a meaning.
    auto identifier = [](std::string text) {
        std::replace_if(
            text.begin(), text.end(), [](char c) { return c == '-' || c == '.'; }, '_');
        return text;
    };
    return {identifier(fs::path(path).parent_path().filename()), identifier(fs::path(path).stem())};
}

std::string read_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Failure("cannot read " + path);
    std::ostringstream contents;
    contents << file.rdbuf();
    return contents.str();
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    for (size_t end = text.find(separator); end != text.npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + separator.size());
    }
    parts.push_back(text);
    return parts;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const size_t first = text.find_first_not_of(kSpace);
    if (first == text.npos) return {};
    return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::vector<std::string> split_words(std::string_view text, std::string_view separators) {
    std::vector<std::string> words;
    std::string word;
    bool is_quoted = false;
    for (const char c : text) {
        if (c == '\'') {
            is_quoted = !is_quoted;
        } else if (is_quoted || separators.find(c) == separators.npos) {
            word += c;
        } else if (!word.empty()) {
            words.push_back(std::exchange(word, {}));
        }
    }
    if (!word.empty()) words.push_back(word);
    return words;
}

std::vector<Directive> find_directives(std::string_view text) {
    std::vector<Directive> directives;
    uint32_t number = 0;
    for (std::string_view line : split(text, "\n")) {
        ++number;
        line = trim(line);
        if (!line.starts_with("//@")) continue;
        line.remove_prefix(3);
        if (line.starts_with("  ") && !directives.empty()) {
            directives.back().rest += line;
            continue;
        }
        line = trim(line);
        const size_t end = std::min(line.find_first_not_of("abcdefghijklmnopqrstuvwxyz-"), line.size());
        directives.push_back({number, std::string(line.substr(0, end)), std::string(trim(line.substr(end)))});
    }
    return directives;
}

std::optional<Checks> checks_named(std::string_view name) {
    if (name == "off") return Checks::Off;
    if (name == "safe") return Checks::Safe;
    return name == "debug" ? std::optional(Checks::Debug) : std::nullopt;
}

bool apply_compile_flag(std::string_view flag, const std::string& value, const std::string& case_path,
                        CompileOptions& options) {
    if (flag == "--entry") {
        options.entry = value;
    } else if (flag == "-D") {
        options.definitions.push_back(value);
    } else if (const std::optional<Checks> checks = checks_named(value); checks && flag == "--checks") {
        options.checks = *checks;
    } else if (const size_t equals = value.find('='); flag == "--specialize" && equals != std::string::npos) {
        options.baked_fields.push_back({value.substr(0, equals), value.substr(equals + 1)});
    } else if (flag == "--target-env" && value.size() == 9 && value >= "vulkan1.0" && value <= "vulkan1.3") {
        options.environment = static_cast<Environment>(value.back() - '0');
    } else if (flag == "-I") {
        options.include_folders.push_back(fs::path(case_path).parent_path() / value);
    } else {
        return false;
    }
    return true;
}

const Compiler& compiler() {
    static const Compiler instance;
    return instance;
}

}  // namespace umber::harness
