// What a module asks of the device that runs it.
#pragma once

#include <cstdint>
#include <string_view>

namespace umber::spirv {

/// `Never` is only for the `core_in` of an extension that no version has taken in.
enum class TargetEnvironment : uint8_t { Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_3, Never };

enum class Feature : uint8_t {
#define UMBER_FEATURE(Name, ...) Name,
#include "backends/spirv/features.def"
};

struct FeatureInfo {
    std::string_view capability;        ///< SPIR-V's name for it; `Shader` if it needs none of its own.
    std::string_view vulkan_name;       ///< The member of Vulkan's feature or property structs; empty if always there.
    std::string_view spirv_extension;   ///< Needed before `core_in`; may be empty.
    std::string_view vulkan_extension;  ///< Likewise.
    TargetEnvironment core_in;
};

inline constexpr FeatureInfo kFeatureTable[] = {
#define UMBER_FEATURE(Name, capability, vulkan_name, spirv_extension, vulkan_extension, core_in) \
    {#capability, vulkan_name, spirv_extension, vulkan_extension, TargetEnvironment::core_in},
#include "backends/spirv/features.def"
};

constexpr const FeatureInfo& info(Feature feature) { return kFeatureTable[static_cast<uint8_t>(feature)]; }

}  // namespace umber::spirv
