// Textures whose first levels have no memory.
#include "backends/vulkan/objects.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

bool can_bind_sparse(const Device& device) {
    uint32_t count = device.queue_family() + 1;
    std::vector<VkQueueFamilyProperties> families(count);
    device.vk().GetPhysicalDeviceQueueFamilyProperties(device.physical(), &count, families.data());
    return (families.back().queueFlags & VK_QUEUE_SPARSE_BINDING_BIT) != 0;
}

uint64_t block_count(VkExtent3D extent, VkExtent3D block) {
    const auto along = [](uint64_t texels, uint64_t each) { return (texels + each - 1) / each; };
    return along(extent.width, block.width) * along(extent.height, block.height) * along(extent.depth, block.depth);
}

}  // namespace

void Objects::bind_resident_levels(VkImage handle, const Image& image, const std::string& what) {
    uint32_t count = 0;
    vk().GetImageSparseMemoryRequirements(device_.handle(), handle, &count, nullptr);
    std::vector<VkSparseImageMemoryRequirements> aspects(count);
    vk().GetImageSparseMemoryRequirements(device_.handle(), handle, &count, aspects.data());
    if (aspects.empty() || !can_bind_sparse(device_)) device_.lacks("sparse memory for " + what);
    VkMemoryRequirements page;
    vk().GetImageMemoryRequirements(device_.handle(), handle, &page);
    const auto memory = [&](uint64_t bytes) { return allocate({bytes, page.alignment, page.memoryTypeBits}, false); };

    // The small levels form a tail, which has memory as a whole. So does what the device keeps for itself.
    std::vector<VkSparseImageMemoryBind> levels;
    std::vector<VkSparseMemoryBind> tails;
    for (const VkSparseImageMemoryRequirements& aspect : aspects) {
        const VkSparseImageFormatProperties& layout = aspect.formatProperties;
        const bool is_metadata = (layout.aspectMask & VK_IMAGE_ASPECT_METADATA_BIT) != 0;
        const uint32_t tail = is_metadata ? 0 : std::min(aspect.imageMipTailFirstLod, image.levels);
        if (!is_metadata) device_.require_within(image.first_resident_level, tail, "levels without memory in " + what);
        const bool has_one_tail = (layout.flags & VK_SPARSE_IMAGE_FORMAT_SINGLE_MIPTAIL_BIT) != 0;
        for (uint32_t layer = 0; layer < image.layers; ++layer) {
            for (uint32_t level = image.first_resident_level; level < tail; ++level) {
                const VkExtent3D extent{extent_at(image.width, level), extent_at(image.height, level),
                                        extent_at(image.depth, level)};
                levels.push_back({.subresource = {layout.aspectMask, level, layer},
                                  .extent = extent,
                                  .memory = memory(block_count(extent, layout.imageGranularity) * page.alignment)});
            }
            if (tail == image.levels || (has_one_tail && layer != 0)) continue;
            tails.push_back({.resourceOffset = aspect.imageMipTailOffset + layer * aspect.imageMipTailStride,
                             .size = aspect.imageMipTailSize,
                             .memory = memory(aspect.imageMipTailSize),
                             .flags = is_metadata ? VkFlags{VK_SPARSE_MEMORY_BIND_METADATA_BIT} : 0});
        }
    }
    const VkSparseImageOpaqueMemoryBindInfo of_tails{handle, size32(tails), tails.data()};
    const VkSparseImageMemoryBindInfo of_levels{handle, size32(levels), levels.data()};
    const VkBindSparseInfo info{.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO,
                                .imageOpaqueBindCount = tails.empty() ? 0U : 1U,
                                .pImageOpaqueBinds = &of_tails,
                                .imageBindCount = levels.empty() ? 0U : 1U,
                                .pImageBinds = &of_levels};
    check(vk().QueueBindSparse(device_.queue(), 1, &info, VK_NULL_HANDLE), "bind sparse memory");
    check(vk().QueueWaitIdle(device_.queue()), "bind sparse memory");
}

}  // namespace umber::vulkan
