#pragma once

#include <spirv_cross_parsed_ir.hpp>
#include <vector>

namespace umber::cross {

/// SPIRV-Cross pastes a value's expression where the value is used, and does not always notice that it means something
/// else by then. These are the values that must get a local variable instead, and those that the user named.
std::vector<uint32_t> find_temporaries(const spirv_cross::ParsedIR& ir);

}  // namespace umber::cross
