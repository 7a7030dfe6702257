#include "tools/fmt/print/text.h"

#include <algorithm>
#include <climits>
#include <vector>

#include "ir/support/terminal_text.h"

namespace umber::fmt {
namespace {

constexpr std::string_view kBlanks = " \t";

struct SourceLine {
    std::string_view text;
    bool starts_in_string = false;
};

/// Without the blanks at their ends, unless those belong to a string.
std::vector<SourceLine> lines_of(std::string_view source, std::span<const std::string_view> strings) {
    std::vector<SourceLine> lines;
    for (bool starts_in_string = false;;) {
        const std::string_view line = first_line(source);
        const char* end = line.data() + line.size();
        const auto string = std::ranges::partition_point(
            strings, [&](std::string_view literal) { return literal.data() + literal.size() <= end; });
        const bool ends_in_string = string != strings.end() && string->data() < end;
        lines.push_back({ends_in_string ? line : line.substr(0, line.find_last_not_of(kBlanks) + 1), starts_in_string});
        if (line.size() == source.size()) return lines;
        source.remove_prefix(line.size() + 1);
        starts_in_string = ends_in_string;
    }
}

/// The later lines that are indented least, without their indentation.
struct Outermost {
    int indentation = INT_MAX;
    std::vector<std::string_view> lines;
};

Outermost outermost_of(const std::vector<SourceLine>& lines) {
    Outermost outermost;
    for (const SourceLine& line : std::span(lines).subspan(1)) {
        if (line.starts_in_string || line.text.empty()) continue;
        const int indentation = indentation_of(line.text);
        if (indentation < outermost.indentation) outermost = {indentation, {}};
        if (indentation == outermost.indentation) outermost.lines.push_back(trim_start(line.text));
    }
    return outermost;
}

std::string shifted(const std::vector<SourceLine>& lines, int from, int to) {
    std::string text(lines.front().text);
    for (const SourceLine& line : std::span(lines).subspan(1)) {
        const bool stays = line.starts_in_string || line.text.empty();
        text += stays ? "\n" : new_line(indentation_of(line.text) - from + to);
        text += stays ? line.text : trim_start(line.text);
    }
    return text;
}

}  // namespace

int width_of(std::string_view line) {
    const bool is_plain = std::all_of(line.begin(), line.end(), [](char c) { return c >= ' ' && c <= '~'; });
    return static_cast<int>(is_plain ? line.size() : display_width(line));
}

int count_breaks(std::string_view text) { return static_cast<int>(std::count(text.begin(), text.end(), '\n')); }

std::string_view trim_start(std::string_view line) {
    return line.substr(std::min(line.find_first_not_of(kBlanks), line.size()));
}

int indentation_of(std::string_view line) {
    const std::string_view blanks = line.substr(0, line.find_first_not_of(kBlanks));
    return static_cast<int>(blanks.size()) + (kIndent - 1) * static_cast<int>(std::ranges::count(blanks, '\t'));
}

bool ends_in_closers(std::string_view text) {
    return last_line(text).find_first_not_of(" ()]}?>") == std::string_view::npos;
}

std::string reindent_code(std::string_view source, int indent, std::span<const std::string_view> strings) {
    const std::vector<SourceLine> lines = lines_of(source, strings);
    const Outermost outermost = outermost_of(lines);
    const auto ends_part = [](std::string_view line) {
        return line.find_first_of(")]}{") == 0 || line.starts_with("where") || line.starts_with("else");
    };
    // Otherwise the later lines hang from the first.
    const bool opens_group = lines.front().text.find_last_of("([{") + 1 == lines.front().text.size();
    const bool is_level = !outermost.lines.empty() &&
                          (ends_part(outermost.lines.front()) || (opens_group && ends_part(outermost.lines.back())));
    return shifted(lines, outermost.indentation, is_level ? indent : indent + kIndent);
}

std::string reindent_comment(std::string_view comment, int indent) {
    const std::vector<SourceLine> lines = lines_of(comment, {});
    const Outermost outermost = outermost_of(lines);
    int margin = width_of("/* ");
    if (!outermost.lines.empty() && outermost.lines.back() == "*/") margin = 0;
    if (!outermost.lines.empty() && outermost.lines[0].starts_with('*') && outermost.lines[0] != "*/") margin = 1;
    return shifted(lines, outermost.indentation, indent + margin);
}

}  // namespace umber::fmt
