#pragma once

#include <string>
#include <string_view>

namespace umber::cross {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Rewrites `0.100000001490116119384765625` as `0.1`, which is the same `f32`. Such literals end in `suffix`.
std::string shorten_floats(std::string_view text, std::string_view suffix);

}  // namespace umber::cross
