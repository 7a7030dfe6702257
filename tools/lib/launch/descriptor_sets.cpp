#include "tools/lib/launch/descriptor_sets.h"

#include <algorithm>

#include "backends/vulkan/bindings.h"

namespace umber::launcher {

std::vector<VkDescriptorSet> DescriptorSets::allocate(const Kernel& kernel) {
    constexpr uint32_t kMostDispatchesOfPool = 256;
    const vulkan::Functions& vk = objects_.vk();
    const List<VkDescriptorSetLayout> layouts = kernel.set_layouts();
    Pool& pool = pools_[&kernel];
    if (pool.dispatches_left == 0) {
        const uint32_t dispatches = std::clamp(4 * pool.dispatches, 1U, kMostDispatchesOfPool);
        std::vector<VkDescriptorPoolSize> sizes(kernel.descriptor_counts().begin(), kernel.descriptor_counts().end());
        for (VkDescriptorPoolSize& size : sizes) size.descriptorCount *= dispatches;
        pool = {objects_.create_descriptor_pool(dispatches * size32(layouts), sizes), dispatches, dispatches};
    }
    --pool.dispatches_left;
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool.handle,
                                           .descriptorSetCount = size32(layouts),
                                           .pSetLayouts = layouts.data()};
    std::vector<VkDescriptorSet> sets(layouts.size());
    vulkan::check(vk.AllocateDescriptorSets(objects_.device().handle(), &info, sets.data()), "allocate descriptors");
    return sets;
}

VkDescriptorBufferInfo DescriptorSets::store(List<uint8_t> bytes) {
    constexpr uint64_t kLeastChunk = uint64_t{64} << 10;
    const uint64_t alignment = objects_.device().limits().minUniformBufferOffsetAlignment;
    const uint64_t size = vulkan::padded_size(bytes.size());
    uint64_t offset = (uniforms_used_ + alignment - 1) / alignment * alignment;
    if (offset + size > uniforms_size_) {
        const uint64_t chunk = std::max({size, kLeastChunk, 2 * uniforms_size_});
        uniforms_ = objects_.create_buffer(chunk, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, &uniform_bytes_);
        uniforms_size_ = chunk;
        offset = 0;
    }
    std::ranges::copy(bytes, uniform_bytes_ + offset);
    uniforms_used_ = offset + size;
    return {uniforms_, offset, size};
}

VkDescriptorBufferInfo DescriptorSets::buffer_of(const reflect::Resource& resource, const Descriptor& descriptor) {
    if (!descriptor.buffer) return store(descriptor.bytes);
    VkBuffer buffer = descriptor.buffer->handle();
    // Vulkan has no empty range, but in a range of one byte a slice's length rounds down to zero.
    if (descriptor.size == 0) return {buffer, 0, 1};
    if (resource.kind == reflect::ResourceKind::StorageBuffer) return {buffer, descriptor.offset, descriptor.size};
    const uint64_t rest = vulkan::padded_size(descriptor.buffer->size()) - descriptor.offset;
    return {buffer, descriptor.offset, std::min(vulkan::padded_size(descriptor.size), rest)};
}

std::vector<VkDescriptorSet> DescriptorSets::write(const Kernel& kernel, const Arguments& arguments) {
    if (kernel.set_layouts().empty()) return {};
    std::vector<VkDescriptorSet> sets = allocate(kernel);
    std::vector<VkDescriptorBufferInfo> buffers;
    std::vector<VkDescriptorImageInfo> images;
    for (size_t index = 0; index < kernel.entry().resources.size(); ++index) {
        const reflect::Resource& resource = kernel.entry().resources[index];
        if (!resource.is_used || resource.kind == reflect::ResourceKind::PushConstants) continue;
        buffers.clear();
        images.clear();
        for (const Descriptor& descriptor : arguments.descriptors_of(index)) {
            if (resource.is_buffer()) {
                buffers.push_back(buffer_of(resource, descriptor));
            } else {
                images.push_back({descriptor.sampler ? descriptor.sampler->handle() : VK_NULL_HANDLE,
                                  descriptor.view ? descriptor.view->handle() : VK_NULL_HANDLE,
                                  VK_IMAGE_LAYOUT_GENERAL});
            }
        }
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = sets[resource.set],
                                         .dstBinding = resource.binding,
                                         .descriptorCount = resource.count,
                                         .descriptorType = vulkan::descriptor_type(resource.kind),
                                         .pImageInfo = images.data(),
                                         .pBufferInfo = buffers.data()};
        objects_.vk().UpdateDescriptorSets(objects_.device().handle(), 1, &write, 0, nullptr);
    }
    return sets;
}

}  // namespace umber::launcher
