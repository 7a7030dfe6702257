#pragma once

#include <string>
#include <string_view>

#include "backends/reflect/program.h"

namespace umber::reflect {

/// Raised only when a key is removed or changes its meaning.
inline constexpr uint32_t kJsonVersion = 1;

// Each is indexed by its enum.
inline constexpr std::string_view kTypeKinds[] = {"",       "bool",  "signed", "unsigned", "float", "vector",
                                                  "matrix", "array", "slice",  "struct",   "enum"};
inline constexpr std::string_view kResourceKinds[] = {
    "storage_buffer",   "uniform_buffer", "push_constants",        "texture",
    "combined_texture", "storage_image",  "uniform_texel_buffer",  "storage_texel_buffer",
    "input_attachment", "sampler",        "acceleration_structure"};

/// docs/reflection.md gives the schema.
std::string write_json(const Program& program, std::string_view target);

}  // namespace umber::reflect
