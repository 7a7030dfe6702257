#pragma once

#include <map>

#include "tools/lib/launch/arguments.h"

namespace umber::launcher {

/// The descriptor sets of one list of commands, and the memory for the uniforms that were given by value.
class DescriptorSets {
public:
    explicit DescriptorSets(const vulkan::Device& device) : objects_(device) {}

    /// Sets for one dispatch, whose arguments have been checked. The kernel must outlive this.
    std::vector<VkDescriptorSet> write(const Kernel& kernel, const Arguments& arguments);

private:
    struct Pool {
        VkDescriptorPool handle = VK_NULL_HANDLE;
        uint32_t dispatches = 0;  ///< Each pool of a kernel has room for more than the last.
        uint32_t dispatches_left = 0;
    };

    std::vector<VkDescriptorSet> allocate(const Kernel& kernel);
    VkDescriptorBufferInfo buffer_of(const reflect::Resource& resource, const Descriptor& descriptor);
    VkDescriptorBufferInfo store(List<uint8_t> bytes);

    vulkan::Objects objects_;
    std::map<const Kernel*, Pool> pools_;
    VkBuffer uniforms_ = VK_NULL_HANDLE;
    uint8_t* uniform_bytes_ = nullptr;
    uint64_t uniforms_size_ = 0;
    uint64_t uniforms_used_ = 0;
};

}  // namespace umber::launcher
