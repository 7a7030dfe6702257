#pragma once

#include "backends/vulkan/device.h"

namespace umber::vulkan {

/// Those features of a device that a module may need, as `vkCreateDevice` takes them. Each has a struct of its own,
/// which serves whether it is core or comes from an extension.
class DeviceFeatures {
public:
    DeviceFeatures(const Functions& vk, VkPhysicalDevice device, uint32_t version);
    DeviceFeatures(const DeviceFeatures&) = delete;
    DeviceFeatures& operator=(const DeviceFeatures&) = delete;

    const void* chain() const { return &core_; }
    const std::vector<const char*>& extensions() const { return extensions_; }
    std::vector<std::string_view> names() const;

private:
    /// Whether the device has something that became core in `core_version`. Enables the extension if that is needed.
    bool offers(uint32_t core_version, const char* extension);
    template <class Features>
    void link(Features& features, uint32_t core_version, const char* extension);

    uint32_t version_;
    std::vector<VkExtensionProperties> available_;
    std::vector<const char*> extensions_;

    VkPhysicalDeviceFeatures2 core_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDevice16BitStorageFeatures storage16_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
    VkPhysicalDevice8BitStorageFeatures storage8_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
    VkPhysicalDeviceShaderFloat16Int8Features narrow_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
    VkPhysicalDeviceScalarBlockLayoutFeatures scalar_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES};
    VkPhysicalDeviceUniformBufferStandardLayoutFeatures uniform_{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES};
    VkPhysicalDeviceShaderAtomicInt64Features atomics_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
    VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote_{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES};
    VkPhysicalDeviceMaintenance4Features maintenance_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
    VkPhysicalDeviceImageRobustnessFeatures robust_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES};
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroup_types_{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES};
    VkPhysicalDeviceSubgroupProperties subgroups_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceFloatControlsProperties floats_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
};

}  // namespace umber::vulkan
