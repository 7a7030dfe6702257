// Source text that marks the pieces which a shrinker may replace. What keeps a program free of faults and endless
// loops, such as the `% 4` around an index, is never a piece of its own, so every shrunken program is still sound.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace umber::fuzz {

/// Marks `text`, which may hold further pieces, as replaceable by `simplest`. Pieces with the same `simplest` can stand
/// in for one another: statements have none, and expressions a value of their type.
std::string piece(std::string_view text, std::string_view simplest = "");

/// The text without its marks, indented.
std::string plain_text(std::string_view marked);

/// Replaces pieces by simpler ones for as long as `still_fails` holds of the result.
std::string shrink(std::string marked, const std::function<bool(const std::string& marked)>& still_fails);

}  // namespace umber::fuzz
