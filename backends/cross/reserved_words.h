// The names that HLSL and MSL reserve beyond GLSL's: keywords, types, and whatever the text may call or derive.
#pragma once

#include <string_view>

namespace umber::cross {

bool is_hlsl_word(std::string_view name);
bool is_msl_word(std::string_view name);

}  // namespace umber::cross
