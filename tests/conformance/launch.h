// Starts a run on a device.
#pragma once

#include <stdexcept>

#include "tests/conformance/case.h"

namespace umber::conformance {

/// Says what the device lacks.
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws `Unsupported`, or `harness::Failure` if the run fails or the layers complain.
RunResult launch(Runner& runner, const CompileResult& program, const Run& run);

}  // namespace umber::conformance
