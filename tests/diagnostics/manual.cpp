#include "tests/diagnostics/manual.h"

#include <utility>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"

namespace umber::diagnostics_test {
namespace {

constexpr std::string_view kFence = "```";
constexpr std::string_view kHiddenStart = "<!-- hidden:";
constexpr std::string_view kHiddenEnd = "-->";

using Lines = std::vector<std::string_view>;

/// Joins the lines from `at` up to the text `end`, and leaves `at` on the line that holds it.
std::string read_until(const Lines& lines, size_t& at, std::string_view end) {
    std::string text;
    for (; at < lines.size(); ++at) {
        const size_t stop = lines[at].find(end);
        text.append(lines[at].substr(0, stop)) += '\n';
        if (stop != std::string_view::npos) return text;
    }
    throw harness::Failure(format("the page ends before a closing `{}`", end));
}

}  // namespace

bool is_code(std::string_view word) {
    return word.size() == 5 && (word[0] == 'E' || word[0] == 'W') &&
           word.find_first_not_of("0123456789", 1) == word.npos;
}

std::vector<Example> find_examples(const std::string& markdown) {
    std::vector<Example> examples;
    std::string hidden;
    std::string sound_so_far;  // What a `continued` block builds on: a block that must fail adds nothing to it.
    const Lines lines = harness::split(markdown, "\n");
    for (size_t at = 0; at < lines.size(); ++at) {
        const std::string_view line = harness::trim(lines[at]);
        if (line.starts_with(kHiddenStart)) {
            const std::string comment = read_until(lines, at, kHiddenEnd);
            hidden += comment.substr(comment.find(kHiddenStart) + kHiddenStart.size());
        }
        if (!line.starts_with(kFence)) continue;

        const std::vector<std::string> words = harness::split_words(line.substr(kFence.size()), " ,");
        Example example{.line = static_cast<uint32_t>(++at)};
        std::string block = read_until(lines, at, kFence);
        example.source = std::exchange(hidden, {});
        if (words.empty() || words[0] != "rust") continue;
        for (size_t i = 1; i < words.size(); ++i) {
            if (words[i] == "body") {
                block = format("fn example_{}() {{\n{};}}\n", example.line, block);
            } else if (words[i] == "continued") {
                example.source.insert(0, sound_so_far);
            } else if (is_code(words[i])) {
                example.codes.push_back(words[i]);
            } else {
                throw harness::Failure(format("line {}: unknown word `{}` after the fence", example.line, words[i]));
            }
        }
        example.source += block;
        if (example.codes.empty()) sound_so_far = example.source;
        examples.push_back(example);
    }
    return examples;
}

}  // namespace umber::diagnostics_test
