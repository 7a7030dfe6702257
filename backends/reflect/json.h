#pragma once

#include <string>
#include <string_view>

#include "backends/reflect/program.h"

namespace umber::reflect {

/// Raised only when a key is removed or changes its meaning.
inline constexpr uint32_t kJsonVersion = 1;

/// docs/reflection.md gives the schema.
std::string write_json(const Program& program, std::string_view target);

}  // namespace umber::reflect
