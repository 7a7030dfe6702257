// What the syntax stage refuses, so that no input can exhaust the stack, memory or the user's patience.
#pragma once

#include <cstdint>

namespace umber::syntax {

inline constexpr uint32_t kMaxFileBytes = uint32_t{64} << 20;
inline constexpr uint32_t kMaxFileTokens = uint32_t{1} << 24;

/// Of `()`, `[]` and `{}` within one another, and of the segments of a `use` path.
inline constexpr uint32_t kMaxNesting = 256;

/// Of any tree, counting the macro calls around it as if they were expanded in place. Later stages recurse this deep.
inline constexpr uint32_t kMaxTreeDepth = 2000;

/// Of macro calls that macros produce.
inline constexpr uint32_t kMaxExpansionDepth = 128;

/// For all the expansions of one compilation: the tokens that they produce, and the steps that matching takes.
inline constexpr uint32_t kMaxExpandedTokens = uint32_t{1} << 21;
inline constexpr uint32_t kMaxMatchSteps = uint32_t{1} << 24;

}  // namespace umber::syntax
