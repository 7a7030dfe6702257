// The device features and extensions that the launcher enables wherever a device has them.
#pragma once

#include "backends/vulkan/device.h"

namespace umber::vulkan {

/// The version of an extension that no Vulkan has taken in.
inline constexpr uint32_t kNeverCore = UINT32_MAX;

struct FeatureMember {
    std::string_view name;
    size_t offset;
    /// Its place in `VkPhysicalDeviceVulkan12Features`, which stands for its own struct where a device has that.
    size_t offset_in_1_2 = 0;
};

/// One of the structs that `vkGetPhysicalDeviceFeatures2` fills in. Members that are not listed stay off.
struct FeatureStruct {
    VkStructureType type;
    size_t size;
    std::vector<FeatureMember> members;
};

struct Extension {
    std::string_view name;        ///< Empty for what only ever was core.
    std::string_view spirv_name;  ///< The SPIR-V extension that it allows, if any.
    uint32_t core_in = kNeverCore;
    FeatureStruct features = {};
};

/// Holds whatever any of its rows depends on, so enabling all that a device offers is valid.
const std::vector<Extension>& known_extensions();
/// Vulkan 1.0's, by their place in `VkPhysicalDeviceFeatures2`.
const std::vector<FeatureMember>& core_features();

}  // namespace umber::vulkan
