#pragma once

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::passes {

/// How deeply the constructs of one function may nest. SPIR-V allows 1,023 levels, and `lower_exits` may double them.
inline constexpr uint32_t kMaxNesting = 500;
/// SPIR-V's limit, which applies once views have become variables and indices.
inline constexpr uint32_t kMaxParameters = 255;

/// Reports what a GPU cannot do in the code that each entry point of a resolved module reaches: an operation or memory
/// of another stage, a write to read-only memory, an atomic in private memory, an operation at a width that it lacks,
/// and a function past the limits above. Returns whether there was nothing to report.
bool check_entry_points(const ir::Module& module, Diagnostics& diagnostics);

}  // namespace umber::passes
