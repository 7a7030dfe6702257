#pragma once

#include "backends/vulkan/batch.h"

namespace umber::vulkan {

/// Makes and owns objects as a batch does, for those that outlast any one command buffer.
class Objects : Batch {
public:
    explicit Objects(const Device& device) : Batch(device, NoCommands()) {}

    using Batch::add_stage;
    using Batch::address_of;
    using Batch::create;
    using Batch::create_buffer;
    using Batch::create_image;
    using Batch::device;
    using Batch::own;
    using Batch::vk;

    VkSampler create_sampler(const Sampler& sampler, bool compares);
    VkDescriptorSetLayout create_set_layout(List<VkDescriptorSetLayoutBinding> bindings);
    /// A range without a size stands for no push constants.
    VkPipelineLayout create_pipeline_layout(List<VkDescriptorSetLayout> sets, const VkPushConstantRange& push);
    VkDescriptorPool create_descriptor_pool(uint32_t sets, List<VkDescriptorPoolSize> sizes);
};

/// Gives a new image the general layout.
void record_general_layout(const Functions& vk, VkCommandBuffer commands, VkImage image,
                           const VkImageSubresourceRange& range);

}  // namespace umber::vulkan
