// `umber man`.
#include <algorithm>

#include "ir/support/format.h"
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/cli/usage.h"

namespace umber::cli {
namespace {

constexpr std::string_view kManPageStart = R"(.SH NAME
umber \- the compiler of the Umber GPU language
.SH SYNOPSIS
.B umber
.I COMMAND
.RI [ OPTIONS ]
.IR FILE ...
.br
.B umber \-\-version
.SH DESCRIPTION
Umber is a Rust-flavoured language for graphics and compute shaders.
This command compiles, runs, tests and formats its
.I .umb
files.
Outputs appear whole or not at all, and a failure leaves an earlier output untouched.
.SH COMMANDS
)";

constexpr std::string_view kManPageEnd = R"(.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
The program has errors or faulted, a test failed, or a file is not formatted.
.TP
.B 2
Bad usage, an unreadable or unwritable file, or no device that can run the program.
.TP
.B 3
A defect in Umber.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Unless it is empty, messages have no colour by default.
.TP
.B UMBER_CACHE_DIR
Where packages from git are kept.
.SH FILES
.TP
.I umber.toml
The manifest of a package.
.TP
.I rustfmt.toml
The width of the lines that the formatter makes.
.SH EXAMPLES
.nf
umber new sunset
umber render sunset/src/main.umb \-o sunset.png
umber build sunset/src/main.umb \-o sunset.spv
.fi
)";

/// The empty character keeps a leading dot from starting a request.
std::string roff(std::string_view text) { return "\\&" + escaped(text, "-\\"); }

std::string roff_entry(const FlagUsage& flag) {
    std::vector<std::string> names;
    names.reserve(flag.names.size());
    for (const std::string& name : flag.names) names.push_back(format("\\fB{}\\fR", roff(name)));
    std::string heading = join(names, ", ");
    if (flag.value != FlagUsage::Value::None) {
        heading += format("{}\\fI{}\\fR", names.empty() ? "" : " ", roff(flag.value_name));
    }
    return format(".TP\n{}\n{}.\n", heading, roff(flag.help));
}

std::string man_page(const std::vector<CommandUsage>& commands) {
    std::string text = format(".TH UMBER 1 \"\" \"Umber {}\" \"User Commands\"\n{}", version(), kManPageStart);
    // A flag that most commands share is described once.
    const auto users_of = [&](const FlagUsage& flag) {
        std::vector<std::string> users;
        for (const CommandUsage& command : commands) {
            const auto is_same = [&](const FlagUsage& own) { return own.names == flag.names && own.help == flag.help; };
            if (std::ranges::any_of(command.flags, is_same)) users.push_back(command.name);
        }
        return users;
    };
    constexpr size_t kManyCommands = 5;
    std::string shared;
    std::vector<std::string> last_users;
    for (const CommandUsage& command : commands) {
        const FlagUsage& rest = command.positional;
        const std::string operands = rest.value_name.empty() ? "" : ' ' + rest.value_name + (rest.repeats ? "..." : "");
        text += format(".SS umber {} [OPTIONS]{}\n{}.\n", command.name, operands, roff(command.summary));
        if (!operands.empty()) text += roff_entry(rest);
        for (const FlagUsage& flag : command.flags) {
            const std::vector<std::string> users = users_of(flag);
            if (users.size() < kManyCommands) {
                text += roff_entry(flag);
            } else if (users.front() == command.name) {
                if (std::exchange(last_users, users) != users) shared += format(".SS Of {}\n", join(users, ", "));
                shared += roff_entry(flag);
            }
        }
    }
    return format("{}.SH SHARED OPTIONS\n{}{}", text, shared, kManPageEnd);
}

}  // namespace

void print_man_page(Session& session, const Invocation& invocation) {
    std::string output = "-";
    if (!session.parse_without_compiling(invocation,
                                         {{"-o", "FILE", "The output; by default standard output", &output}})) {
        return;
    }
    session.outputs.add(output, man_page(usage_of(invocation.commands)));
    session.outputs.commit();
}

}  // namespace umber::cli
