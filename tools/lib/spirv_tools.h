// The two jobs for which SPIRV-Tools is used. It never optimises or repairs.
#pragma once

#include <string>

#include "backends/spirv/emit.h"

namespace umber {

/// Something in the module that is newer than the linked SPIRV-Tools, which then cannot read it. Empty if nothing is.
std::string find_novelty(const spirv::Binary& binary);
/// Empty if the module is valid.
std::string find_violation(const spirv::Binary& binary);
/// Throws `InternalError` if the module is invalid.
void validate_spirv(const spirv::Binary& binary);
std::string disassemble_spirv(const spirv::Binary& binary);

}  // namespace umber
