#pragma once

#include <deque>

#include "backends/vulkan/feature_table.h"

namespace umber::vulkan {

/// What a device has of the launcher's table and of `spirv/features.def`, as `vkCreateDevice` takes it.
class DeviceFeatures {
public:
    DeviceFeatures(const Functions& vk, VkPhysicalDevice device, uint32_t version);
    DeviceFeatures(const DeviceFeatures&) = delete;
    DeviceFeatures& operator=(const DeviceFeatures&) = delete;

    const void* chain() const { return wanted_.first(); }
    const std::vector<const char*>& extensions() const { return extensions_; }
    /// Of features, properties, and Vulkan and SPIR-V extensions, those that became core included.
    const std::vector<std::string_view>& names() const { return names_; }

private:
    /// Zeroed structs, each linked to the next.
    class Chain {
    public:
        /// Adds the struct unless it is there already.
        uint8_t* add(VkStructureType type, size_t size);
        void* first() const { return first_; }

    private:
        std::deque<std::vector<VkBaseOutStructure>> structs_;
        void* first_ = nullptr;
    };

    /// A member, in the struct that the device fills in and in the one that enables it.
    struct Flag {
        std::string_view name;
        const uint8_t* offered;
        uint8_t* wanted;
    };

    /// Whether the device offers the extension, which is then enabled.
    bool enable(std::string_view extension);
    void ask_for(const FeatureStruct& features, bool is_in_1_2);
    void name_properties(const Functions& vk, VkPhysicalDevice device);

    std::vector<VkExtensionProperties> available_;
    std::vector<const char*> extensions_;
    std::vector<std::string_view> names_;
    Chain offered_;
    Chain wanted_;
    std::vector<Flag> flags_;
};

/// Whether `DeviceFeatures::names` holds this name on some device.
bool is_known_feature(std::string_view name);

}  // namespace umber::vulkan
