#include "backends/vulkan/device_features.h"

#include <algorithm>
#include <cstring>

namespace umber::vulkan {
namespace {

struct DeviceProperties {
    VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceFloatControlsProperties floats{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
};

/// What a device states among its properties, so that nothing need be enabled, and whether it holds.
std::vector<std::pair<std::string_view, bool>> stated_properties(const DeviceProperties& properties) {
    const auto& [subgroups, floats] = properties;
    // clang-format off
#define UMBER_MEMBER(properties, name) {#name, (properties).name == VK_TRUE}
#define UMBER_FLOATS(name) UMBER_MEMBER(floats, name##16), UMBER_MEMBER(floats, name##32), UMBER_MEMBER(floats, name##64)
#define UMBER_OPERATIONS(bit) {#bit, (subgroups.supportedOperations & (bit)) != 0}
#define UMBER_STAGE(name, bit) {"subgroup operations in " name " shaders", (subgroups.supportedStages & (bit)) != 0}
    return {
        UMBER_FLOATS(shaderSignedZeroInfNanPreserveFloat),
        UMBER_FLOATS(shaderDenormPreserveFloat),
        UMBER_FLOATS(shaderDenormFlushToZeroFloat),
        UMBER_FLOATS(shaderRoundingModeRTEFloat),
        UMBER_FLOATS(shaderRoundingModeRTZFloat),
        UMBER_MEMBER(subgroups, quadOperationsInAllStages),
        UMBER_OPERATIONS(VK_SUBGROUP_FEATURE_BASIC_BIT),
        UMBER_OPERATIONS(VK_SUBGROUP_FEATURE_VOTE_BIT),
        UMBER_OPERATIONS(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT),
        UMBER_OPERATIONS(VK_SUBGROUP_FEATURE_BALLOT_BIT),
        UMBER_OPERATIONS(VK_SUBGROUP_FEATURE_SHUFFLE_BIT),
        UMBER_OPERATIONS(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT),
        UMBER_OPERATIONS(VK_SUBGROUP_FEATURE_CLUSTERED_BIT),
        UMBER_OPERATIONS(VK_SUBGROUP_FEATURE_QUAD_BIT),
        UMBER_STAGE("vertex", VK_SHADER_STAGE_VERTEX_BIT),
        UMBER_STAGE("tessellation control", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT),
        UMBER_STAGE("tessellation evaluation", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT),
        UMBER_STAGE("geometry", VK_SHADER_STAGE_GEOMETRY_BIT),
        UMBER_STAGE("fragment", VK_SHADER_STAGE_FRAGMENT_BIT),
        UMBER_STAGE("task", VK_SHADER_STAGE_TASK_BIT_EXT),
        UMBER_STAGE("mesh", VK_SHADER_STAGE_MESH_BIT_EXT),
        UMBER_STAGE("ray generation", VK_SHADER_STAGE_RAYGEN_BIT_KHR),
        UMBER_STAGE("closest-hit", VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR),
        UMBER_STAGE("any-hit", VK_SHADER_STAGE_ANY_HIT_BIT_KHR),
        UMBER_STAGE("miss", VK_SHADER_STAGE_MISS_BIT_KHR),
        UMBER_STAGE("intersection", VK_SHADER_STAGE_INTERSECTION_BIT_KHR),
        UMBER_STAGE("callable", VK_SHADER_STAGE_CALLABLE_BIT_KHR),
    };
#undef UMBER_STAGE
#undef UMBER_OPERATIONS
#undef UMBER_FLOATS
#undef UMBER_MEMBER
    // clang-format on
}

}  // namespace

uint8_t* DeviceFeatures::Chain::add(VkStructureType type, size_t size) {
    for (std::vector<VkBaseOutStructure>& known : structs_) {
        if (known[0].sType == type) return reinterpret_cast<uint8_t*>(known.data());
    }
    VkBaseOutStructure* last = structs_.empty() ? nullptr : structs_.back().data();
    const size_t count = size / sizeof(VkBaseOutStructure) + 1;
    VkBaseOutStructure* added = structs_.emplace_back(count).data();
    // Some members lie in what is padding to the vector, which leaves that as it found it.
    std::memset(added, 0, count * sizeof(VkBaseOutStructure));
    added->sType = type;
    if (last != nullptr) last->pNext = added;
    first_ = structs_.front().data();
    return reinterpret_cast<uint8_t*>(added);
}

DeviceFeatures::DeviceFeatures(const Functions& vk, VkPhysicalDevice device, uint32_t version) {
    uint32_t count = 0;
    check(vk.EnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr), "list its extensions");
    available_.resize(count);
    check(vk.EnumerateDeviceExtensionProperties(device, nullptr, &count, available_.data()), "list its extensions");

    ask_for({VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, sizeof(VkPhysicalDeviceFeatures2), core_features()}, false);
    for (const Extension& extension : known_extensions()) {
        const bool is_core = version >= extension.core_in;
        if (!is_core && !enable(extension.name)) continue;
        names_.insert(names_.end(), {extension.name, extension.spirv_name});
        if (!extension.features.members.empty()) {
            ask_for(extension.features, is_core && extension.core_in == VK_API_VERSION_1_2);
        }
    }
    for (const spirv::FeatureInfo& row : spirv::kFeatureTable) {
        const bool is_present = std::ranges::find(names_, row.vulkan_extension) != names_.end();
        if (!is_present && enable(row.vulkan_extension)) {
            names_.insert(names_.end(), {row.vulkan_extension, row.spirv_extension});
        }
    }

    vk.GetPhysicalDeviceFeatures2(device, static_cast<VkPhysicalDeviceFeatures2*>(offered_.first()));
    for (const Flag& flag : flags_) {
        std::memcpy(flag.wanted, flag.offered, sizeof(VkBool32));
        if (load_bits(flag.offered, sizeof(VkBool32)) == VK_TRUE) names_.push_back(flag.name);
    }
    name_properties(vk, device);
    std::erase(names_, "");
}

bool DeviceFeatures::enable(std::string_view extension) {
    for (const VkExtensionProperties& available : available_) {
        const char* name = available.extensionName;
        if (name != extension) continue;
        if (std::ranges::find(extensions_, name) == extensions_.end()) extensions_.push_back(name);
        return true;
    }
    return false;
}

void DeviceFeatures::ask_for(const FeatureStruct& features, bool is_in_1_2) {
    const VkStructureType type = is_in_1_2 ? VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES : features.type;
    const size_t size = is_in_1_2 ? sizeof(VkPhysicalDeviceVulkan12Features) : features.size;
    const uint8_t* offered = offered_.add(type, size);
    uint8_t* wanted = wanted_.add(type, size);
    for (const FeatureMember& member : features.members) {
        const size_t offset = is_in_1_2 ? member.offset_in_1_2 : member.offset;
        flags_.push_back({member.name, offered + offset, wanted + offset});
    }
}

void DeviceFeatures::name_properties(const Functions& vk, VkPhysicalDevice device) {
    DeviceProperties properties;
    if (std::ranges::find(names_, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME) != names_.end()) {
        properties.subgroups.pNext = &properties.floats;
    }
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties.subgroups};
    vk.GetPhysicalDeviceProperties2(device, &all);
    for (const auto& [name, holds] : stated_properties(properties)) {
        if (holds) names_.push_back(name);
    }
}

bool is_known_feature(std::string_view name) {
    const auto lists = [&](const std::vector<FeatureMember>& members) {
        return std::ranges::find(members, name, &FeatureMember::name) != members.end();
    };
    const auto is_extension = [&](const Extension& extension) {
        return extension.name == name || extension.spirv_name == name || lists(extension.features.members);
    };
    const auto is_row = [&](const spirv::FeatureInfo& row) {
        return row.vulkan_extension == name || row.spirv_extension == name;
    };
    return lists(core_features()) || std::ranges::any_of(known_extensions(), is_extension) ||
           std::ranges::any_of(spirv::kFeatureTable, is_row) ||
           std::ranges::any_of(stated_properties({}), [&](const auto& property) { return property.first == name; });
}

}  // namespace umber::vulkan
