#include "backends/vulkan/objects.h"

namespace umber::vulkan {

VkSampler Objects::create_sampler(const Sampler& sampler, bool compares) {
    const bool linear = sampler.filter == Filter::Linear;
    const auto addressing = static_cast<VkSamplerAddressMode>(sampler.addressing);
    const VkSamplerCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = addressing,
        .addressModeV = addressing,
        .addressModeW = addressing,
        .compareEnable = compares ? VK_TRUE : VK_FALSE,
        .compareOp = static_cast<VkCompareOp>(sampler.comparison),
        .maxLod = VK_LOD_CLAMP_NONE};
    return create(vk().CreateSampler, vk().DestroySampler, info, "create a sampler");
}

VkDescriptorSetLayout Objects::create_set_layout(List<VkDescriptorSetLayoutBinding> bindings) {
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = size32(bindings),
                                               .pBindings = bindings.data()};
    return create(vk().CreateDescriptorSetLayout, vk().DestroyDescriptorSetLayout, info, "create a set's layout");
}

VkPipelineLayout Objects::create_pipeline_layout(List<VkDescriptorSetLayout> sets, const VkPushConstantRange& push) {
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = size32(sets),
                                          .pSetLayouts = sets.data(),
                                          .pushConstantRangeCount = push.size != 0 ? 1U : 0U,
                                          .pPushConstantRanges = &push};
    return create(vk().CreatePipelineLayout, vk().DestroyPipelineLayout, info, "create the pipeline's layout");
}

VkDescriptorPool Objects::create_descriptor_pool(uint32_t sets, List<VkDescriptorPoolSize> sizes) {
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = sets,
                                          .poolSizeCount = size32(sizes),
                                          .pPoolSizes = sizes.data()};
    return create(vk().CreateDescriptorPool, vk().DestroyDescriptorPool, info, "create a pool");
}

void record_general_layout(const Functions& vk, VkCommandBuffer commands, VkImage image,
                           const VkImageSubresourceRange& range) {
    const VkImageMemoryBarrier transition{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = range};
    vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                          nullptr, 0, nullptr, 1, &transition);
}

}  // namespace umber::vulkan
