#include "tools/cli/flags.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "tools/cli/failure.h"

namespace umber::cli {
namespace {

/// The customary spellings that CLI11 cannot express, as long flags.
std::vector<std::string> respell(std::vector<std::string> words) {
    for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
        const std::string_view next = word + 1 == words.end() ? std::string_view() : word[1];
        if (*word == "-O") *word = "--opt-level=1";
        if (*word == "-Werror") *word = "--warnings-as-errors";
        if (*word == "-MD") *word = "--depfiles";
        if (*word == "-MP") *word = "--depfile-phony";
        if (word->starts_with("-MF")) word->replace(0, 3, word->size() == 3 ? "--depfile" : "--depfile=");
        if (word->starts_with("-MT")) word->replace(0, 3, word->size() == 3 ? "--depfile-target" : "--depfile-target=");
        if (*word == "--color" && next != "auto" && next != "always" && next != "never") *word = "--color=always";
    }
    return words;
}

/// Whether the words could be using one of these comma-separated names. Short flags may be run together.
bool may_mention(const std::vector<std::string>& words, std::string_view names) {
    while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(','));
        names.remove_prefix(std::min(name.size() + 1, names.size()));
        const auto has_name = [&](const std::string& word) {
            if (name.starts_with("--")) return word.starts_with(name);
            return word.starts_with('-') && !word.starts_with("--") && word.find(name.back()) != word.npos;
        };
        if (!name.starts_with('-') || std::ranges::any_of(words, has_name)) return true;
    }
    return false;
}

void add_flag(CLI::App& app, const Flag& flag) {
    if (bool* const* is_set = std::get_if<bool*>(&flag.target)) {
        app.add_flag_callback(
            flag.names, [is_set] { **is_set = true; }, flag.help);
        return;
    }
    const auto store = [&flag](const CLI::results_t& values) {
        if (std::string* const* value = std::get_if<std::string*>(&flag.target)) {
            **value = values.back();
        } else {
            *std::get<std::vector<std::string>*>(flag.target) = values;
        }
        return true;
    };
    CLI::Option* option = app.add_option(flag.names, CLI::callback_t(store), flag.help)->type_name(flag.value_name);
    if (flag.names[0] == '-') {
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        return;
    }
    option->required(flag.value_name[0] != '[');
    if (std::holds_alternative<std::vector<std::string>*>(flag.target)) option->expected(1, -1)->allow_extra_args();
}

}  // namespace

bool parse_flags(const Invocation& invocation, const Flags& flags) {
    if (invocation.listing != nullptr) {
        *invocation.listing = flags;
        return false;
    }
    const std::string name = "umber " + std::string(invocation.command);
    CLI::App app(std::string(invocation.summary), name);
    const std::vector<std::string> words = respell(invocation.arguments);
    // Telling CLI11 of every flag would take as long as compiling a small shader.
    const bool wants_help = may_mention(words, "-h,--help");
    for (const Flag& flag : flags) {
        if (wants_help || may_mention(words, flag.names)) add_flag(app, flag);
    }
    try {
        app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
        return true;
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return false;
    } catch (const CLI::RequiredError&) {
        const auto operand = std::ranges::find_if(flags, [](const Flag& flag) { return flag.names[0] != '-'; });
        throw bad_usage("`" + name + "` is missing its " + operand->value_name + " argument",
                        "`" + name + " --help` says what it takes");
    } catch (const CLI::ParseError& error) {
        std::string message = error.what();
        if (message.starts_with("The ")) message.front() = 't';
        throw bad_usage(message, "`" + name + " --help` lists the flags");
    }
}

}  // namespace umber::cli
