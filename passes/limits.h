// What `check_entry_points` holds a function to, and every later pass keeps to.
#pragma once

#include <cstdint>

namespace umber::passes {

/// How deeply the constructs of one function may nest. SPIR-V allows 1,023 levels, and `lower_exits` may double them.
inline constexpr uint32_t kMaxNesting = 500;
/// SPIR-V's limit, which applies once views have become variables and indices.
inline constexpr uint32_t kMaxParameters = 255;

}  // namespace umber::passes
