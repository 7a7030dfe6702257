#include "backends/vulkan/device_features.h"

namespace umber::vulkan {

DeviceFeatures::DeviceFeatures(const Functions& vk, VkPhysicalDevice device, uint32_t version) : version_(version) {
    uint32_t count = 0;
    check(vk.EnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr), "list its extensions");
    available_.resize(count);
    check(vk.EnumerateDeviceExtensionProperties(device, nullptr, &count, available_.data()), "list its extensions");

    link(storage16_, VK_API_VERSION_1_1, VK_KHR_16BIT_STORAGE_EXTENSION_NAME);
    link(storage8_, VK_API_VERSION_1_2, VK_KHR_8BIT_STORAGE_EXTENSION_NAME);
    link(narrow_, VK_API_VERSION_1_2, VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME);
    link(scalar_, VK_API_VERSION_1_2, VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME);
    link(uniform_, VK_API_VERSION_1_2, VK_KHR_UNIFORM_BUFFER_STANDARD_LAYOUT_EXTENSION_NAME);
    link(atomics_, VK_API_VERSION_1_2, VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME);
    link(subgroup_types_, VK_API_VERSION_1_2, VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME);
    link(demote_, VK_API_VERSION_1_3, VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME);
    link(maintenance_, VK_API_VERSION_1_3, VK_KHR_MAINTENANCE_4_EXTENSION_NAME);
    // With this and `robustBufferAccess`, an index out of range cannot take a CPU driver down.
    link(robust_, VK_API_VERSION_1_3, VK_EXT_IMAGE_ROBUSTNESS_EXTENSION_NAME);
    offers(VK_API_VERSION_1_3, VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME);
    vk.GetPhysicalDeviceFeatures2(device, &core_);

    if (offers(VK_API_VERSION_1_2, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME)) subgroups_.pNext = &floats_;
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups_};
    vk.GetPhysicalDeviceProperties2(device, &properties);
}

bool DeviceFeatures::offers(uint32_t core_version, const char* extension) {
    if (version_ >= core_version) return true;
    for (const VkExtensionProperties& available : available_) {
        if (std::string_view(available.extensionName) != extension) continue;
        extensions_.push_back(extension);
        return true;
    }
    return false;
}

template <class Features>
void DeviceFeatures::link(Features& features, uint32_t core_version, const char* extension) {
    if (!offers(core_version, extension)) return;
    features.pNext = core_.pNext;
    core_.pNext = &features;
}

std::vector<std::string_view> DeviceFeatures::names() const {
#define UMBER_MEMBER(features, name) \
    { #name, (features).name }
#define UMBER_SUBGROUP_BIT(bit) \
    { #bit, (subgroups_.supportedOperations & (bit)) != 0 }
    const auto has_subgroups_in = [&](spirv::Feature feature, VkShaderStageFlags stage) {
        return std::pair(spirv::info(feature).vulkan_name, (subgroups_.supportedStages & stage) != 0);
    };
    const std::pair<std::string_view, VkBool32> members[] = {
        UMBER_MEMBER(core_.features, shaderInt16),
        UMBER_MEMBER(core_.features, shaderInt64),
        UMBER_MEMBER(core_.features, shaderFloat64),
        UMBER_MEMBER(core_.features, vertexPipelineStoresAndAtomics),
        UMBER_MEMBER(core_.features, fragmentStoresAndAtomics),
        UMBER_MEMBER(core_.features, imageCubeArray),
        UMBER_MEMBER(core_.features, independentBlend),
        UMBER_MEMBER(core_.features, sampleRateShading),
        UMBER_MEMBER(core_.features, shaderStorageImageExtendedFormats),
        UMBER_MEMBER(core_.features, shaderStorageImageReadWithoutFormat),
        UMBER_MEMBER(core_.features, shaderStorageImageWriteWithoutFormat),
        UMBER_MEMBER(storage16_, storageBuffer16BitAccess),
        UMBER_MEMBER(storage16_, uniformAndStorageBuffer16BitAccess),
        UMBER_MEMBER(storage16_, storagePushConstant16),
        UMBER_MEMBER(storage16_, storageInputOutput16),
        UMBER_MEMBER(storage8_, storageBuffer8BitAccess),
        UMBER_MEMBER(storage8_, uniformAndStorageBuffer8BitAccess),
        UMBER_MEMBER(storage8_, storagePushConstant8),
        UMBER_MEMBER(narrow_, shaderInt8),
        UMBER_MEMBER(narrow_, shaderFloat16),
        UMBER_MEMBER(scalar_, scalarBlockLayout),
        UMBER_MEMBER(uniform_, uniformBufferStandardLayout),
        UMBER_MEMBER(atomics_, shaderBufferInt64Atomics),
        UMBER_MEMBER(atomics_, shaderSharedInt64Atomics),
        UMBER_MEMBER(demote_, shaderDemoteToHelperInvocation),
        UMBER_MEMBER(maintenance_, maintenance4),
        UMBER_MEMBER(floats_, shaderSignedZeroInfNanPreserveFloat16),
        UMBER_MEMBER(floats_, shaderSignedZeroInfNanPreserveFloat32),
        UMBER_MEMBER(floats_, shaderSignedZeroInfNanPreserveFloat64),
        UMBER_MEMBER(subgroup_types_, shaderSubgroupExtendedTypes),
        UMBER_MEMBER(subgroups_, quadOperationsInAllStages),
        UMBER_SUBGROUP_BIT(VK_SUBGROUP_FEATURE_BASIC_BIT),
        UMBER_SUBGROUP_BIT(VK_SUBGROUP_FEATURE_VOTE_BIT),
        UMBER_SUBGROUP_BIT(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT),
        UMBER_SUBGROUP_BIT(VK_SUBGROUP_FEATURE_BALLOT_BIT),
        UMBER_SUBGROUP_BIT(VK_SUBGROUP_FEATURE_SHUFFLE_BIT),
        UMBER_SUBGROUP_BIT(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT),
        UMBER_SUBGROUP_BIT(VK_SUBGROUP_FEATURE_CLUSTERED_BIT),
        UMBER_SUBGROUP_BIT(VK_SUBGROUP_FEATURE_QUAD_BIT),
        has_subgroups_in(spirv::Feature::VertexSubgroups, VK_SHADER_STAGE_VERTEX_BIT),
        has_subgroups_in(spirv::Feature::FragmentSubgroups, VK_SHADER_STAGE_FRAGMENT_BIT),
    };
#undef UMBER_SUBGROUP_BIT
#undef UMBER_MEMBER
    std::vector<std::string_view> names;
    for (const auto& [name, is_present] : members) {
        if (is_present == VK_TRUE) names.push_back(name);
    }
    return names;
}

}  // namespace umber::vulkan
