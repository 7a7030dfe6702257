// Takes a conformance case through every route to SPIR-V, and judges what the device makes of it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/lib/runner.h"

namespace umber::conformance {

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
};

Verdict execute_case(const std::string& path, const std::string& text, const Session& session);

}  // namespace umber::conformance
