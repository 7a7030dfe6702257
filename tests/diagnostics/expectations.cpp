#include "tests/diagnostics/expectations.h"

#include <algorithm>
#include <filesystem>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"
#include "tools/lib/codes.h"

namespace umber::diagnostics_test {
namespace {

using harness::Failure;
using harness::trim;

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
    for (const std::string_view word : harness::split(words, " ... ")) expectation.words.emplace_back(trim(word));
    return expectation;
}

bool is_same_file(const std::string& a, const std::string& b) {
    return std::filesystem::weakly_canonical(a) == std::filesystem::weakly_canonical(b);
}

std::string all_text(const Message& message) {
    std::string text = message.text + "\n" + message.primary.text;
    for (const Message::Label& label : message.secondary) text += "\n" + label.text;
    for (const std::string& note : message.notes) text += "\n" + note;
    for (const std::string& help : message.helps) text += "\n" + help;
    for (const Message::Suggestion& fix : message.suggestions) text += format("\n{}: `{}`", fix.text, fix.replacement);
    return text;
}

bool matches(const Expectation& expected, const Message& message) {
    const Place& place = message.primary.place;
    if (message.is_error != expected.is_error || message.code != expected.code || place.line != expected.line)
        return false;
    if (place.line != 0 && !is_same_file(place.path, expected.path)) return false;
    const std::string text = all_text(message);
    return std::all_of(expected.words.begin(), expected.words.end(),
                       [&](const std::string& word) { return text.find(word) != text.npos; });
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

CompileResult check(const Source& source, CompileOptions options) {
    options.check_only = options.verify = true;
    return harness::compiler().compile(source, options);
}

/// What passes the check must build, unless there is nothing to build.
std::string judge_build(const Source& source, CompileOptions options) {
    options.verify = options.validate = true;
    for (const bool optimize : {false, true}) {
        options.optimize = optimize;
        const CompileResult result = harness::compiler().compile(source, options);
        const bool lacks_entry = !result.ok() && result.messages.back().code == codes::kNoEntryPoint.id;
        if (!result.ok() && !lacks_entry) return "it passes the check, but does not build:\n" + result.rendered;
    }
    return {};
}

std::string conclude(const std::string& report, const CompileResult& result, const Source& source,
                     const CompileOptions& options) {
    if (!report.empty() || result.status == Status::InternalError) return report + "\n" + result.rendered;
    return result.ok() ? judge_build(source, options) : "";
}

}  // namespace

std::vector<Expectation> find_expectations(const std::string& path, const std::string& text) {
    std::vector<Expectation> expectations;
    uint32_t number = 0;
    for (const std::string_view line : harness::split(text, "\n")) {
        ++number;
        const std::vector<std::string_view> parts = harness::split(line, "//~");
        for (size_t i = 1; i < parts.size(); ++i) {
            const size_t lines_up = std::min(parts[i].find_first_not_of('^'), parts[i].size());
            expectations.push_back(
                parse_mark(parts[i].substr(lines_up), path, number - static_cast<uint32_t>(lines_up)));
        }
    }
    for (const harness::Directive& directive : harness::find_directives(text)) {
        if (directive.keyword != "error" && directive.keyword != "warning") continue;
        expectations.push_back(parse_mark(directive.keyword + directive.rest, path, 0));
    }
    return expectations;
}

std::string judge_case(const std::string& path, const std::string& text) {
    CompileOptions options;
    bool judge_warnings = false;
    for (const harness::Directive& directive : harness::find_directives(text)) {
        if (directive.keyword == "no-warnings") {
            judge_warnings = true;
        } else if (directive.keyword == "flags") {
            const std::vector<std::string> words = harness::split_words(directive.rest);
            for (size_t i = 0; i < words.size(); i += 2) {
                if (i + 1 < words.size() && harness::apply_compile_flag(words[i], words[i + 1], path, options))
                    continue;
                throw Failure(format("{}:{}: cannot read the flag `{}`", path, directive.line, words[i]));
            }
        } else if (directive.keyword != "error" && directive.keyword != "warning") {
            throw Failure(format("{}:{}: unknown directive `{}`", path, directive.line, directive.keyword));
        }
    }

    const Source source{path, text};
    const CompileResult result = check(source, options);
    std::vector<Expectation> expectations = find_expectations(path, text);
    for (const std::string& file : result.files) {
        if (is_same_file(file, path)) continue;
        for (const Expectation& mark : find_expectations(file, harness::read_file(file))) expectations.push_back(mark);
    }
    return conclude(compare(expectations, result.messages, judge_warnings), result, source, options);
}

std::string judge_example(const std::string& text, const std::vector<std::string>& codes) {
    const Source source{"example.umb", text};
    const CompileResult result = check(source, {});
    std::string report;
    for (const std::string& code : codes) {
        auto has_code = [&](const Message& message) { return message.code == code; };
        if (std::none_of(result.messages.begin(), result.messages.end(), has_code)) report += "missing " + code + "\n";
    }
    for (const Message& message : result.messages) {
        if (message.is_error && std::count(codes.begin(), codes.end(), message.code) == 0) {
            report += "unexpected " + message.code + "\n";
        }
    }
    return conclude(report, result, source, {});
}

}  // namespace umber::diagnostics_test
