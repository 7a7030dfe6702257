#pragma once

#include <string>
#include <string_view>

#include "tools/lib/compiler.h"

namespace umber {

struct LoadedSpirv {
    CompileResult program;  ///< For a `Runner` on Vulkan.
    std::string error;      ///< Why there is none.
};

/// Validates a module from any compiler, and describes its compute entry points. SPIRV-Tools and SPIRV-Cross do the
/// reading, and a module made for the purpose may crash them.
LoadedSpirv load_spirv(std::string_view bytes) noexcept;

}  // namespace umber
