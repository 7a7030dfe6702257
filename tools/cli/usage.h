// Every command's flags, taken from the commands themselves, so that what is made from them cannot drift.
#pragma once

#include "tools/cli/flags.h"

namespace umber::cli {

struct FlagUsage {
    enum class Value : uint8_t { None, Text, Choice, File, Folder };

    std::vector<std::string> names;  ///< With their dashes. Empty for the positional argument.
    std::string value_name;
    std::string help;
    Value value = Value::None;
    std::string choices;  ///< Between spaces.
    bool repeats = false;
};

struct CommandUsage {
    std::string name;
    std::string summary;
    std::vector<FlagUsage> flags;  ///< With `--help`.
    FlagUsage positional;          ///< Its value is `None` if there is none.
};

std::vector<CommandUsage> usage_of(std::span<const Command> commands);

std::string join(const std::vector<std::string>& words, std::string_view separator);
/// Puts a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special);

}  // namespace umber::cli
