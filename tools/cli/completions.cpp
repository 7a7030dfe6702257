// `umber completions`.
#include <array>

#include "ir/support/format.h"
#include "tools/cli/commands.h"
#include "tools/cli/flag_values.h"
#include "tools/cli/session.h"
#include "tools/cli/usage.h"

namespace umber::cli {
namespace {

using FlagValue = FlagUsage::Value;

/// What `compgen` takes to list the values.
std::string bash_values(const FlagUsage& flag) {
    if (flag.value == FlagValue::File) return "-f";
    return flag.value == FlagValue::Folder ? "-d" : format("-W '{}'", flag.choices);
}

std::string bash_script(const std::vector<CommandUsage>& commands) {
    std::string names, cases;
    for (const CommandUsage& command : commands) {
        names += command.name + ' ';
        std::vector<std::string> flags;
        cases += format("        {})\n            case $previous in\n", command.name);
        for (const FlagUsage& flag : command.flags) {
            flags.insert(flags.end(), flag.names.begin(), flag.names.end());
            if (flag.value == FlagValue::None) continue;
            cases += format("                {}) values=({}) ;;\n", join(flag.names, " | "), bash_values(flag));
        }
        cases += format("                *) if [[ $word == -* ]]; then values=(-W '{}'); else values=({}); fi ;;\n",
                        join(flags, " "), bash_values(command.positional));
        cases += "            esac\n            ;;\n";
    }
    return format(R"(# shellcheck shell=bash
_umber() {{
    local word=$2 previous=$3 values=(-W '')
    # Bash splits `--flag=value` into three words.
    if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
    case ${{COMP_WORDS[1]}} in
{}    esac
    if ((COMP_CWORD == 1)); then values=(-W '{}--help --version'); fi
    if [[ ${{values[0]}} != -W ]]; then compopt -o filenames 2>/dev/null; fi
    mapfile -t COMPREPLY < <(compgen "${{values[@]}}" -- "$word")
}}
complete -F _umber umber
)",
                  cases, names);
}

std::string zsh_quoted(std::string_view text) {
    std::string quoted = "'";
    for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
    return quoted + '\'';
}

std::string zsh_values(const FlagUsage& flag) {
    std::string action = flag.value == FlagValue::Choice ? format("({})", flag.choices) : " ";
    if (flag.value == FlagValue::File) action = "_files";
    if (flag.value == FlagValue::Folder) action = "_files -/";
    return format(":{}:{}", escaped(flag.value_name, ":"), action);
}

std::string zsh_script(const std::vector<CommandUsage>& commands) {
    std::string names, cases;
    for (const CommandUsage& command : commands) {
        names += format("        {}\n", zsh_quoted(command.name + ':' + command.summary));
        std::vector<std::string> words{"_arguments -S"};
        for (const FlagUsage& flag : command.flags) {
            for (const std::string& name : flag.names) {
                const bool has_value = flag.value != FlagValue::None;
                const char* joiner = name.starts_with("--") ? "=" : "+";
                words.push_back(
                    zsh_quoted(format("{}{}{}[{}]{}", flag.repeats ? "*" : "", name, has_value ? joiner : "",
                                      escaped(flag.help, "[]:\\"), has_value ? zsh_values(flag) : "")));
            }
        }
        if (const FlagUsage& rest = command.positional; rest.value != FlagValue::None) {
            words.push_back(zsh_quoted((rest.repeats ? "*" : "") + zsh_values(rest)));
        }
        cases += format("    {})\n        {}\n        ;;\n", command.name, join(words, " \\\n            "));
    }
    return format(R"(#compdef umber
if ((CURRENT == 2)); then
    local -a subcommands=(
{}    )
    _describe command subcommands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                  names, cases);
}

std::string fish_quoted(std::string_view text) { return '\'' + escaped(text, "'\\") + '\''; }

std::string fish_name(const std::string& name) {
    if (name.starts_with("--")) return " -l " + name.substr(2);
    return (name.size() == 2 ? " -s " : " -o ") + name.substr(1);
}

std::string fish_values(const FlagUsage& flag) {
    if (flag.value == FlagValue::File) return " -F";
    if (flag.value == FlagValue::Folder) return " -f -a '(__fish_complete_directories)'";
    return flag.value == FlagValue::Choice ? " -f -a " + fish_quoted(flag.choices) : " -f";
}

std::string fish_script(const std::vector<CommandUsage>& commands) {
    std::string text = R"(function __umber_runs
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end
)";
    for (const CommandUsage& command : commands) {
        text += format("\ncomplete -c umber -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                       fish_quoted(command.summary));
        const std::string start = format("complete -c umber -n '__umber_runs {}'", command.name);
        text += start + fish_values(command.positional) + '\n';
        for (const FlagUsage& flag : command.flags) {
            for (const std::string& name : flag.names) {
                text += start + fish_name(name);
                if (flag.value != FlagValue::None) text += " -r" + fish_values(flag);
                text += format(" -d {}\n", fish_quoted(flag.help));
            }
        }
    }
    return text;
}

}  // namespace

void print_completions(Session& session, const Invocation& invocation) {
    std::string shell, output = "-";
    Flags flags{{"shell", "SHELL", "bash, zsh or fish", &shell, "bash zsh fish"},
                {"-o", "FILE", "The output; by default standard output", &output}};
    if (!session.parse_without_compiling(invocation, std::move(flags))) return;
    constexpr std::array kScripts{bash_script, zsh_script, fish_script};
    const auto script = kScripts[choose("umber completions", shell, {"bash", "zsh", "fish"})];
    session.outputs.add(output, script(usage_of(invocation.commands)));
    session.outputs.commit();
}

}  // namespace umber::cli
