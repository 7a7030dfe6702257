// Turns a case's `draw` into a job for a device.
#pragma once

#include "tests/conformance/case.h"

namespace umber::conformance {

/// Applies `words[at]` if it is one of `umber render`'s flags for a draw, and then moves `at` to its value, if any.
bool apply_draw_flag(const std::vector<std::string>& words, size_t& at, Draw& draw);

/// Also files each target under its name among the images.
RunResult draw(Runner& runner, const CompileResult& program, const Run& run);

}  // namespace umber::conformance
