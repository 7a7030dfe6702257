// Takes a conformance case through every route to SPIR-V, and judges what the device makes of it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tools/lib/runner.h"

namespace umber::conformance {

struct Run;

struct Session {
    /// Without one, cases are only compiled.
    Runner* runner = nullptr;
    /// Sees every distinct module, with a name that is unique within its case.
    std::function<void(const std::string& name, const Output& module)> on_module;
    /// What a run that names no `--checks` is repeated with.
    Checks checks = Checks::Safe;
};

struct Verdict {
    std::vector<std::string> failures;
    std::string unsupported;  ///< What the device lacks, if that kept a run from happening.
    std::map<uint32_t, std::string>
        left_out;  ///< By a run's line, the `optional` feature that the device lacks for it.
};

Verdict execute_case(const std::string& path, const std::string& text, const Session& session);

/// A text target, and how its output is run.
struct TextRoute {
    std::string name;
    Target target = Target::Glsl;
    cross::Options options;
    bool only_draws = false;
    Runner* runner = nullptr;
    /// For a runner that takes SPIR-V. Throws `std::runtime_error` if the text does not compile.
    std::vector<uint32_t> (*to_spirv)(const Output& output) = nullptr;
    /// For a target that needs more than that. Without a runner, this is all that sees the program.
    std::function<void(CompileResult& program, Run& run)> adapt;
};

struct TextTally {
    std::map<uint32_t, size_t> passed;  ///< By the language's version.
    /// By the compiler's own error about a feature or a limit that docs/targets.md lists.
    std::map<std::string, size_t> left_out;
};

/// The twins still run on the session's device.
Verdict execute_as_text(const std::string& path, const std::string& text, const Session& session,
                        const TextRoute& route, TextTally& tally);

}  // namespace umber::conformance
