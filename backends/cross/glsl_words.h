#pragma once

#include <string_view>

namespace umber::cross {

/// Each word of the list has a space on both sides.
bool is_listed(std::string_view list, std::string_view word);

/// Whether some version of GLSL has this keyword, type or function, or our GLSL defines it.
bool is_glsl_word(std::string_view name);

/// Whether GLSL, WebGL or SPIRV-Cross keeps for itself all names that start like this one.
bool has_reserved_prefix(std::string_view name);

}  // namespace umber::cross
