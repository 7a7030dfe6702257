// Flags as a plain table, so that CLI11, which is slow to compile, is included by one file that rarely changes.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace umber::cli {

struct Flag {
    /// Such as `-o,--output`. A name without a dash is the positional argument, which is optional if
    /// its `value_name` is in brackets.
    const char* names;
    const char* value_name;
    const char* help;
    /// A switch, a value, or a flag that may be repeated. A later value replaces an earlier one.
    std::variant<bool*, std::string*, std::vector<std::string>*> target;
};

using Flags = std::vector<Flag>;

struct Invocation {
    std::string_view command;
    std::string_view summary;
    std::vector<std::string> arguments;  ///< Those after the command's name.
};

/// Stores each flag's value. Returns false after printing the help instead. Throws `Failure` for bad usage.
bool parse_flags(const Invocation& invocation, const Flags& flags);

}  // namespace umber::cli
