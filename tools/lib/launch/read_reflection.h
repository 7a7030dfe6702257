#pragma once

#include <optional>

#include "backends/reflect/interface.h"
#include "backends/spirv/features.h"

namespace umber::launcher {

/// What a launch needs of docs/reflection.md.
struct KernelDescription {
    /// Its workgroup size and memory are those with nothing specialized, and have no formulas.
    reflect::EntryPoint entry;
    std::array<std::vector<uint32_t>, 3> workgroup_size_ids;
    uint64_t workgroup_bytes = 0;
    spirv::TargetEnvironment environment = spirv::TargetEnvironment::Vulkan1_1;
    std::vector<std::string> features;  ///< With the properties and extensions.
    /// Equal for two kernels exactly if their resources have the same names, kinds, bindings and layouts.
    std::string signature;
};

/// The compute entry point of this name, or the only one. Every index, offset and size that the result holds is within
/// bounds, whatever the text.
KernelDescription read_reflection(std::string_view json, std::optional<std::string_view> entry);

}  // namespace umber::launcher
