// The two jobs for which SPIRV-Tools is used. It never optimises or repairs.
#pragma once

#include <string>

#include "backends/spirv/emit.h"

namespace umber {

/// Empty if the module is valid.
std::string find_violation(const spirv::Binary& binary);
/// Throws `InternalError` if the module is invalid.
void validate_spirv(const spirv::Binary& binary);
std::string disassemble_spirv(const spirv::Binary& binary);

}  // namespace umber
