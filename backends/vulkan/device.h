#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <functional>
#include <mutex>

#include "backends/vulkan/launcher.h"

namespace umber::vulkan {

struct Functions {
#define UMBER_VULKAN(Name) PFN_vk##Name Name = nullptr;
#include "backends/vulkan/functions.def"
};

/// Throws unless `result` is success. `action` finishes "the driver could not ...".
void check(VkResult result, std::string_view action);

/// Destroys Vulkan objects in the reverse of the order in which they were made.
class Cleanup {
public:
    Cleanup() = default;
    Cleanup(const Cleanup&) = delete;
    Cleanup& operator=(const Cleanup&) = delete;
    ~Cleanup() {
        for (auto action = actions_.rbegin(); action != actions_.rend(); ++action) (*action)();
    }

    void add(std::function<void()> action) { actions_.push_back(std::move(action)); }

private:
    std::vector<std::function<void()>> actions_;
};

/// The best device that there is, with one queue, and with every feature enabled that it has and a module may need.
class Device {
public:
    explicit Device(bool validate);

    const Functions& vk() const { return vk_; }
    VkPhysicalDevice physical() const { return physical_; }
    VkDevice handle() const { return handle_; }
    VkQueue queue() const { return queue_; }
    uint32_t queue_family() const { return queue_family_; }
    bool can_draw() const { return can_draw_; }
    const std::string& name() const { return name_; }
    const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
    uint32_t version() const { return properties_.apiVersion; }
    VkFormatProperties format_properties(VkFormat format) const;
    /// By the name of a member of Vulkan's feature or property structs, or of a Vulkan or SPIR-V extension.
    bool has_feature(std::string_view name) const;
    /// One of the structs that extend `VkPhysicalDeviceProperties2`, whose extension the device must have.
    template <class Properties>
    Properties properties(VkStructureType type) const {
        Properties wanted{type};
        VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &wanted};
        vk_.GetPhysicalDeviceProperties2(physical_, &all);
        return wanted;
    }
    /// A function that our headers lack, such as `vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR`.
    PFN_vkVoidFunction find_function(const char* name) const;

    /// Throws unless the device has the version and features that `shader` needs.
    void require_support(const Shader& shader) const;
    /// Throws unless the device has what `has_feature` calls `name`, if that is not empty. `user` needs it.
    void require_feature(std::string_view name, std::string_view user) const;
    /// Throws if `wanted` exceeds `limit`. `what` finishes "the number of ...".
    void require_within(uint64_t wanted, uint64_t limit, std::string_view what) const;
    [[noreturn]] void lacks(std::string_view what) const;

    std::vector<std::string> take_messages();

private:
    void create_instance(bool validate);
    void collect_messages();
    void choose_device();
    void create_device();

    // The layer may still speak while `cleanup_` runs.
    std::mutex messages_mutex_;
    std::vector<std::string> messages_;
    Functions vk_;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkDevice handle_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    uint32_t queue_family_ = 0;
    bool can_draw_ = false;
    VkPhysicalDeviceProperties properties_{};
    std::string name_;
    std::vector<std::string_view> features_;
    Cleanup cleanup_;
};

}  // namespace umber::vulkan
