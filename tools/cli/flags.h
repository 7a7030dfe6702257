// Flags as a plain table, so that CLI11, which is slow to compile, is included by one file that rarely changes.
#pragma once

#include <span>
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
    /// For the shell to complete: the values that it takes, between spaces.
    const char* choices = "";
};

using Flags = std::vector<Flag>;

class Session;
struct Invocation;

struct Command {
    std::string_view name;
    std::string_view summary;
    void (*function)(Session&, const Invocation&);
};

struct Invocation {
    std::string_view command;
    std::string_view summary;
    std::vector<std::string> arguments;  ///< Those after the command's name.
    std::span<const Command> commands;   ///< All that there are.
    Flags* listing = nullptr;            ///< If set, `parse_flags` only copies the flags here, and returns false.
};

/// Stores each flag's value. Returns false after printing the help instead. Throws `Failure` for bad usage.
bool parse_flags(const Invocation& invocation, const Flags& flags);

}  // namespace umber::cli
