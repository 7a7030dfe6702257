// `umber explain`, which shows the pages of docs/errors.
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "ir/support/format.h"
#include "tools/cli/commands.h"
#include "tools/cli/flag_values.h"
#include "tools/cli/session.h"
#include "tools/lib/embedded_files.h"

extern "C" const char umber_explanations[];

namespace umber::cli {
namespace {

/// A page starts with a line such as `# E0308: its title`.
struct Explanation {
    static constexpr size_t kCodeLength = 5;
    std::string_view text;

    std::string_view code() const { return text.substr(2, kCodeLength); }
    std::string_view title() const { return text.substr(0, text.find('\n')).substr(kCodeLength + 4); }
    std::string_view prose() const { return text.substr(0, text.find("\n## ")); }
};
using Explanations = std::vector<Explanation>;

template <class Test>
Explanations explanations_where(Test test) {
    Explanations found;
    for (const EmbeddedFile& file : embedded_files(umber_explanations)) {
        if (test(Explanation{file.text})) found.push_back({file.text});
    }
    return found;
}

/// In capitals and on one line.
std::string searchable(std::string_view text) {
    std::string folded(text);
    for (char& c : folded) c = c == '\n' ? ' ' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    return folded;
}

struct TypedCode {
    char letter = 0;     ///< 0 if it was left out.
    std::string digits;  ///< At least four. Empty if the text is no code.
};

/// Takes `E0308`, `e308`, `308` and `error[E0308]:` alike.
TypedCode read_code(std::string_view query) {
    std::string text = searchable(query);
    std::erase_if(text, [](char c) { return c == ' ' || c == '[' || c == ']' || c == ':'; });
    for (const std::string_view severity : {"ERROR", "WARNING"}) {
        if (text.starts_with(severity)) text.erase(0, severity.size());
    }
    const char letter = text.starts_with('E') || text.starts_with('W') ? text.front() : '\0';
    if (letter != 0) text.erase(0, 1);
    if (text.empty() || text.find_first_not_of("0123456789") != text.npos) return {};
    return {letter, format("{:0>4}", text)};
}

/// The page of a code, or else those that have some words.
Explanations find_explanations(const std::string& query) {
    constexpr const char* kHelp = "`umber explain` lists the codes";
    const TypedCode typed = read_code(query);
    if (typed.digits.empty()) {
        const std::string words = searchable(query);
        Explanations found =
            explanations_where([&](Explanation page) { return searchable(page.prose()).find(words) != words.npos; });
        if (found.empty()) throw bad_usage(format("no explanation mentions `{}`", query), kHelp);
        return found;
    }
    const Explanations numbered =
        explanations_where([&](Explanation page) { return page.code().substr(1) == typed.digits; });
    for (const Explanation page : numbered) {
        if (typed.letter == 0 || typed.letter == page.code().front()) return {page};
    }
    throw bad_usage(format("there is no code `{}`", query),
                    numbered.empty() ? kHelp : format("did you mean {}?", numbered.front().code()));
}

std::string table_of(const Explanations& pages) {
    std::string table;
    for (const Explanation page : pages) table += format("{}  {}\n", page.code(), page.title());
    return table;
}

/// The pages keep to headings, paragraphs, fenced blocks and a line `See [Topic](../page.md).`
std::string for_terminal(std::string_view markdown, bool has_color) {
    const auto bold = [&](std::string_view text) {
        return has_color ? format("\x1b[1m{}\x1b[0m", text) : std::string(text);
    };
    std::string text;
    bool is_in_block = false;
    while (!markdown.empty()) {
        const std::string_view line = markdown.substr(0, markdown.find('\n'));
        markdown.remove_prefix(std::min(line.size() + 1, markdown.size()));
        if (line.starts_with("```")) {
            is_in_block = !is_in_block;
        } else if (is_in_block) {
            text += format("{}{}\n", line.empty() ? "" : "    ", line);
        } else if (line.starts_with("# ")) {
            text += bold(line.substr(2)) + '\n';
        } else if (line.starts_with("## ")) {
            text += bold(line.substr(3)) + ":\n";
        } else if (line.starts_with("See [")) {
            const std::string_view page = line.substr(line.find("](../") + 5);
            text += format("See docs/{} in the manual.\n", page.substr(0, page.find(')')));
        } else {
            text.append(line) += '\n';
        }
    }
    return text;
}

}  // namespace

void explain(Session& /*session*/, const Invocation& invocation) {
    std::vector<std::string> queries;
    std::string color = "auto";
    const Flags flags{
        {"code", "[CODE]", "A code such as E0308, or words to look for. With none, lists every code", &queries},
        {"--color", "WHEN", "auto, always or never", &color, "auto always never"}};
    if (!parse_flags(invocation, flags)) return;
    const bool has_color = wants_color(color, STDOUT_FILENO);

    if (queries.empty()) return print(table_of(explanations_where([](Explanation) { return true; })));

    std::string text;
    for (const std::string& query : queries) {
        const Explanations found = find_explanations(query);
        if (!text.empty()) text += '\n';
        text += found.size() == 1 ? for_terminal(found.front().text, has_color) : table_of(found);
    }
    print(text);
}

}  // namespace umber::cli
