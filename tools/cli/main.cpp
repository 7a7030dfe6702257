// The `umber` command. docs/command-line.md is its manual.
#include <csignal>

#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/cli/signals.h"
#include "tools/lib/codes.h"

namespace umber::cli {
namespace {

constexpr Command kCommands[] = {
    {"build", "Compile to SPIR-V", build},
    {"check", "Report errors and warnings only", check},
    {"run", "Run a compute entry point on buffers from files", run},
    {"render", "Draw a fragment shader, or the stages of a whole draw, off screen", render},
    {"trace", "Run a ray-tracing pipeline on a scene", trace},
    {"test", "Run the #[test] functions", test},
    {"doc", "Write a package's doc comments, and the standard library's, as HTML", document},
    {"explain", "Explain the code of an error or a warning, with examples", explain},
    {"lsp", "Run the language server, for an editor", serve_editor},
    {"fmt", "Lay out source files as rustfmt would", format_sources},
    {"new", "Make a package with a shader and a test", new_package},
    {"completions", "Print the script that completes commands and flags in a shell", print_completions},
    {"man", "Print the man page", print_man_page},
};

std::string usage() {
    std::string text =
        "The compiler of the Umber GPU language\n\nUsage: umber COMMAND [OPTIONS] FILE...\n\nCommands:\n";
    for (const Command& command : kCommands) text += format("  {:11} {}\n", command.name, command.summary);
    return text + "\n`umber COMMAND --help` lists a command's flags, and `umber --version` prints the version.\n";
}

/// Only the chosen command's flags are ever set up, which keeps start-up short.
void dispatch(Session& session, std::vector<std::string> words) {
    if (words.empty()) {
        print_error(usage());
        throw Failure{};
    }
    if (words.size() == 2 && words.front() == "help") words = {words.back(), "--help"};
    const std::string name = words.front();
    words.erase(words.begin());
    if (name == "--help" || name == "-h" || name == "help") return print(usage());
    if (name == "--version" || name == "-V") return print(format("umber {}\n", version()));
    for (const Command& command : kCommands) {
        if (command.name == name)
            return command.function(session, {command.name, command.summary, std::move(words), kCommands});
    }
    const bool is_source = name.ends_with(".umb") || name.ends_with(".uir");
    throw bad_usage(format("there is no command `{}`", name),
                    is_source ? format("to compile it, use `umber build {}`", name) : "`umber --help` lists them");
}

int run_command(char** first, char** last) {
    Session session;
    try {
        dispatch(session, {first, last});
    } catch (const Failure& failure) {
        session.report(failure);
    } catch (const std::bad_alloc&) {
        session.report({Status::OutOfMemory, codes::kOutOfMemory.id, "out of memory"});
    } catch (const std::exception& error) {
        session.report({Status::InternalError, codes::kInternalError.id, format("internal error: {}", error.what())});
    }
    session.point_to_explanations();
    return session.exit_status();
}

}  // namespace
}  // namespace umber::cli

int main(int count, char** arguments) {
    // A closed pipe or a full quota then fails the write, rather than killing the process.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    const umber::cli::SignalStack signal_stack;
    umber::cli::report_crashes(umber::cli::Crash::InCompiler);
    try {
        return umber::cli::run_command(arguments + 1, arguments + count);
    } catch (...) {
        umber::cli::print_error("error: out of memory\n");
        return umber::cli::exit_status(umber::Status::OutOfMemory);
    }
}
