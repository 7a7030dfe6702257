// What every command shares: the flags that say how to compile, and the reporting of what goes wrong.
#pragma once

#include "tools/cli/failure.h"
#include "tools/cli/flags.h"
#include "tools/cli/output_files.h"
#include "tools/lib/compiler.h"

namespace umber::cli {

class Session {
public:
    /// Parses a command's own flags and the common ones. Returns false after printing the help instead.
    bool parse(const Invocation& invocation, Flags flags);
    /// For a command that compiles nothing: of the common flags, only those for the form of messages.
    bool parse_without_compiling(const Invocation& invocation, Flags flags);

    struct Compiled {
        CompileResult result;
        std::string timings;  ///< For `--time-passes`.
    };

    const Compiler& compiler() const { return compiler_; }
    /// Prints the diagnostics, and keeps outputs from replacing the files that were read.
    CompileResult compile(const std::string& path);
    /// The two halves of that. Any number of threads may do the first at once.
    Compiled compile_aside(const std::string& path, const std::string& entry) const;
    /// As the first half, from a loaded module. `label` names it for `--time-passes`.
    Compiled instantiate_aside(const LoadedModule& module, CompileOptions own, const std::string& label) const;
    void accept(const Compiled& compiled);
    /// Reports nothing.
    CompileResult compile_quietly(const std::string& path);
    void report(const Failure& failure);
    /// Remembers the codes of errors that have been printed, for the next method to name.
    void note_errors(const std::vector<Message>& messages);
    void point_to_explanations() const;
    /// That of the worst thing that was reported.
    int exit_status() const { return exit_status_; }

    CompileOptions options;
    OutputFiles outputs;

private:
    Compiler compiler_;
    bool times_passes_ = false;
    int exit_status_ = 0;
    std::vector<std::string> error_codes_;
};

}  // namespace umber::cli
