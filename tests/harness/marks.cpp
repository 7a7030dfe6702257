#include "tests/harness/marks.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "backends/interpreter/codes.h"
#include "ir/support/format.h"
#include "tests/harness/case_files.h"

namespace umber::harness {
namespace {

/// Reads `error[E0308]: some words ... more words`.
Expectation parse_mark(std::string_view mark, const std::string& path, uint32_t line) {
    const size_t open = mark.find('[');
    const size_t close = mark.find(']');
    const std::string_view level = trim(mark.substr(0, open));
    if (close == mark.npos || close < open || (level != "error" && level != "warning")) {
        throw Failure(format("{}:{}: expected `error[CODE]: words`, found `{}`", path, line, mark));
    }
    Expectation expectation{path, line, level == "error", std::string(mark.substr(open + 1, close - open - 1))};
    std::string_view words = mark.substr(close + 1);
    if (words.starts_with(':')) words.remove_prefix(1);
    for (const std::string_view word : split(words, " ... ")) expectation.words.emplace_back(trim(word));
    return expectation;
}

std::string all_text(const Message& message) {
    std::string text = message.text + "\n" + message.primary.text;
    for (const Message::Label& label : message.secondary) text += "\n" + label.text;
    for (const std::string& note : message.notes) text += "\n" + note;
    for (const std::string& help : message.helps) text += "\n" + help;
    for (const Message::Suggestion& fix : message.suggestions) text += format("\n{}: `{}`", fix.text, fix.replacement);
    return text;
}

bool has_lines(const Expectation& expected, const Message& message) {
    const uint32_t line = message.primary.place.line;
    if (expected.other_line == 0) return line == expected.line;
    return std::any_of(message.secondary.begin(), message.secondary.end(), [&](const Message::Label& other) {
        return std::minmax(line, other.place.line) == std::minmax(expected.line, expected.other_line);
    });
}

bool matches(const Expectation& expected, const Message& message) {
    const Place& place = message.primary.place;
    if (message.is_error != expected.is_error || message.code != expected.code || !has_lines(expected, message)) {
        return false;
    }
    if (place.line != 0 && !is_same_file(place.path, expected.path)) return false;
    const std::string text = all_text(message);
    return std::all_of(expected.words.begin(), expected.words.end(),
                       [&](const std::string& word) { return text.find(word) != text.npos; });
}

}  // namespace

std::vector<Expectation> find_expectations(const std::string& path, const std::string& text) {
    std::vector<Expectation> expectations;
    std::map<std::string_view, Expectation> races;
    uint32_t number = 0;
    for (const std::string_view line : split(text, "\n")) {
        ++number;
        const std::vector<std::string_view> parts = split(line, "//~");
        for (size_t i = 1; i < parts.size(); ++i) {
            const size_t lines_up = std::min(parts[i].find_first_not_of('^'), parts[i].size());
            const uint32_t marked = number - static_cast<uint32_t>(lines_up);
            const std::string_view mark = trim(parts[i].substr(lines_up));
            if (mark.starts_with("race ")) {
                const Expectation race{path, marked, true, std::string(codes::kFaultRace.id), {"race"}};
                races.try_emplace(mark, race).first->second.other_line = marked;
            } else {
                expectations.push_back(parse_mark(mark, path, marked));
            }
        }
    }
    for (const auto& [name, race] : races) expectations.push_back(race);
    for (const Directive& directive : find_directives(text)) {
        if (directive.keyword != "error" && directive.keyword != "warning") continue;
        expectations.push_back(parse_mark(directive.keyword + directive.rest, path, 0));
    }
    return expectations;
}

std::string compare(const std::vector<Expectation>& expectations, std::vector<Message> messages, bool judge_warnings) {
    std::string report;
    for (const Expectation& expected : expectations) {
        judge_warnings |= !expected.is_error;
        const auto found = std::find_if(messages.begin(), messages.end(),
                                        [&](const Message& message) { return matches(expected, message); });
        if (found != messages.end()) {
            messages.erase(found);
            continue;
        }
        report += format("{}:{}: missing {}", expected.path, expected.line, expected.code);
        for (const std::string& word : expected.words) report += format(" \"{}\"", word);
        report += '\n';
    }
    for (const Message& message : messages) {
        if (!message.is_error && !judge_warnings) continue;
        const Place& place = message.primary.place;
        report += format("{}:{}: unexpected {}: {}\n", place.path, place.line, message.code, message.text);
    }
    return report;
}

bool is_same_file(const std::string& a, const std::string& b) {
    return std::filesystem::weakly_canonical(a) == std::filesystem::weakly_canonical(b);
}

}  // namespace umber::harness
