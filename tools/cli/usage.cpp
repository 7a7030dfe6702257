#include "tools/cli/usage.h"

#include "tools/cli/session.h"

namespace umber::cli {
namespace {

FlagUsage::Value value_of(const Flag& flag) {
    using enum FlagUsage::Value;
    const std::string_view name = flag.value_name;
    if (std::holds_alternative<bool*>(flag.target)) return None;
    if (flag.choices[0] != '\0') return Choice;
    if (name == "DIR") return Folder;
    return name == "FILE" || name == "PATH" || name == "[FILE]" || name == "[PATH]" ? File : Text;
}

FlagUsage usage_of_flag(const Flag& flag) {
    FlagUsage usage{.value_name = flag.value_name,
                    .help = flag.help,
                    .value = value_of(flag),
                    .choices = flag.choices,
                    .repeats = std::holds_alternative<std::vector<std::string>*>(flag.target)};
    for (std::string_view names = flag.names; names.starts_with('-');) {
        usage.names.emplace_back(names.substr(0, names.find(',')));
        names.remove_prefix(std::min(names.size(), usage.names.back().size() + 1));
    }
    return usage;
}

}  // namespace

std::vector<CommandUsage> usage_of(std::span<const Command> commands) {
    std::vector<CommandUsage> usages;
    for (const Command& command : commands) {
        Session session;
        Flags flags;
        command.function(session, {command.name, command.summary, {"--help"}, commands, &flags});
        CommandUsage usage{std::string(command.name), std::string(command.summary)};
        for (const Flag& flag : flags) {
            FlagUsage next = usage_of_flag(flag);
            // As in C compilers, `-O` takes no value from the next word.
            if (std::erase(next.names, "-O") != 0) usage.flags.push_back({.names = {"-O", "-O0"}, .help = flag.help});
            FlagUsage& place = next.names.empty() ? usage.positional : usage.flags.emplace_back();
            place = std::move(next);
        }
        usage.flags.push_back({.names = {"-h", "--help"}, .help = "List the flags"});
        usages.push_back(std::move(usage));
    }
    return usages;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words) text += text.empty() ? word : std::string(separator) + word;
    return text;
}

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) {
        if (special.find(c) != std::string_view::npos) result += '\\';
        result += c;
    }
    return result;
}

}  // namespace umber::cli
