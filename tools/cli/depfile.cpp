#include "tools/cli/depfile.h"

#include <algorithm>

#include "tools/cli/failure.h"

namespace umber::cli {
namespace {

/// The spelling that both Make and Ninja read back as `path`.
std::string escape(const std::string& path) {
    if (path.find_first_of("\n\r\t") != std::string::npos || path.ends_with('\\')) {
        throw bad_usage("a depfile cannot name `" + path + "`",
                        "rename it so that it has no line break, tab or final backslash");
    }
    std::string text;
    size_t backslashes = 0;
    for (const char c : path) {
        // Backslashes stand for themselves, except before one that escapes.
        if (c == ' ' || c == '#' || c == ':') text.append(backslashes + 1, '\\');
        if (c == '$') text += '$';
        text += c;
        backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    return text;
}

}  // namespace

void Depfiles::add_to(Flags& flags) {
    flags.insert(
        flags.end(),
        {{"--depfiles", "", "Write OUTPUT.d beside each output, for Make or Ninja; also spelt -MD", &is_wanted_},
         {"--depfile", "FILE", "Write one depfile of this name instead; also spelt -MF", &path_},
         {"--depfile-target", "NAME", "The target of its rule, by default the output; also spelt -MT", &targets_},
         {"--depfile-phony", "", "Let Make go on when an input is deleted; also spelt -MP", &has_phony_rules_}});
}

void Depfiles::prepare(size_t task_count, bool writes_to_standard_output) {
    is_wanted_ |= !path_.empty();
    rules_.resize(task_count);
    if (!is_wanted_ && (has_phony_rules_ || !targets_.empty())) throw bad_usage("`-MT` and `-MP` need `-MD` or `-MF`");
    if (is_wanted_ && writes_to_standard_output && (path_.empty() || targets_.empty())) {
        throw bad_usage("with `-o -`, a depfile needs both `-MF` and `-MT`");
    }
}

std::string Depfiles::rule(const std::vector<std::string>& made, const std::vector<std::string>& read) const {
    std::string text;
    for (const std::string& target : targets_.empty() ? made : targets_) {
        text += (text.empty() ? "" : " ") + escape(target);
    }
    text += ':';
    for (const std::string& file : read) text += ' ' + escape(file);
    text += '\n';
    // The first is the source itself, which Make must miss.
    for (size_t index = 1; has_phony_rules_ && index < read.size(); ++index) text += escape(read[index]) + ":\n";
    return text;
}

void Depfiles::add_outputs(size_t task, const std::vector<std::string>& made, const std::vector<std::string>& read,
                           OutputFiles& outputs) {
    if (!is_wanted_) return;
    if (path_.empty()) {
        for (const std::string& output : made) outputs.add(output + ".d", rule({output}, read));
        return;
    }
    rules_[task] = rule(made, read);
    if (std::ranges::any_of(rules_, &std::string::empty)) return;
    std::string text;
    for (const std::string& each : rules_) text += each;
    outputs.add(path_, text);
}

}  // namespace umber::cli
