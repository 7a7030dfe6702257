#pragma once

#include <string>
#include <string_view>

namespace umber::cross {

/// Rewrites `0.100000001490116119384765625` as `0.1`, which is the same `f32`. Such literals end in `suffix`.
std::string shorten_floats(std::string_view text, std::string_view suffix);

}  // namespace umber::cross
