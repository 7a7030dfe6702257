// What the `//@` lines of a conformance case say. docs/conformance.md describes them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/conformance/values.h"
#include "tools/lib/runner.h"

namespace umber::conformance {

struct Run {
    enum class Kind : uint8_t { Compile, Dispatch, Draw, Trace };

    struct Binding {
        std::string name;
        uint32_t set = 0;
        uint32_t binding = 0;
    };
    struct Pattern {
        std::string expression;
        bool is_wanted = true;
        bool needs_optimizer = false;
    };
    struct SizeLimit {
        std::string entry;
        std::string limit;  ///< Another entry point, or a number.
    };
    struct Fault {
        uint32_t line = 0;
        std::string words;
    };

    Kind kind = Kind::Compile;
    uint32_t line = 0;
    CompileOptions options;
    std::string appended_source;
    bool also_in_constants = false;  ///< Of a Rust case.

    /// These are without their arguments.
    Dispatch dispatch;
    Trace trace;
    Draw draw;
    /// Vertex inputs are among the buffers, since only the compiled program tells them apart.
    Arguments arguments;

    std::map<std::string, Values> expected;
    size_t outliers = 0;
    /// Whether `-D BUG=true` makes the interpreter, with these options, report what the case's marks say.
    bool has_bug = false;
    interpreter::Options cpu;
    double cpu_tolerance = 0;  ///< The least that any value gets on the interpreter.
    std::vector<Binding> bindings;
    std::vector<Pattern> patterns;
    std::vector<SizeLimit> size_limits;
    /// All that a debug build reports.
    std::vector<Fault> faults;
    std::vector<std::string> printed;
    std::vector<std::string> optional_features;  ///< A device that lacks one does not make the case a skipped one.

    /// The one of those that is named in `reason`, for which a device refused the run. Empty if none is.
    std::string optional_feature_in(const std::string& reason) const;
};

/// Throws `harness::Failure` if the lines are wrong, or describe a run that expects nothing.
std::vector<Run> parse_case(const std::string& path, const std::string& text);

}  // namespace umber::conformance
