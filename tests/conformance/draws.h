// Turns a case's `draw` into a job for a device.
#pragma once

#include "tests/conformance/case.h"

namespace umber::conformance {

/// Also files each target under its name among the images.
RunResult draw(Runner& runner, const CompileResult& program, const Run& run);

}  // namespace umber::conformance
