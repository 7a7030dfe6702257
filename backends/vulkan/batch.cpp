#include "backends/vulkan/batch.h"

#include "backends/device/check_job.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

using ir::ImageDimension;

constexpr VkImageUsageFlags kReadByShaders =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

std::vector<VkBufferImageCopy> level_copies(const Image& image, VkImageAspectFlags aspect) {
    std::vector<VkBufferImageCopy> copies;
    uint64_t offset = 0;
    for (uint32_t level = 0; level < image.levels; ++level) {
        copies.push_back({.bufferOffset = offset,
                          .imageSubresource = {aspect, level, 0, image.layers},
                          .imageExtent = {extent_at(image.width, level), extent_at(image.height, level),
                                          extent_at(image.depth, level)}});
        offset += texel_count(image, level) * format_info(image.format).bytes;
    }
    copies.erase(copies.begin(), copies.begin() + image.first_resident_level);
    return copies;
}

}  // namespace

Batch::Batch(const Device& device) : Objects(device) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = device.queue_family()};
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = create(vk().CreateCommandPool, vk().DestroyCommandPool, pool, "create a command pool"),
        .commandBufferCount = 1};
    check(vk().AllocateCommandBuffers(device.handle(), &info, &commands_), "create a command buffer");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vk().BeginCommandBuffer(commands_, &begin), "record commands");
}

Batch::Staging Batch::stage(List<uint8_t> bytes, uint64_t size) {
    Staging staging{};
    staging.buffer = create_buffer(size, 0, &staging.bytes);
    std::fill(std::copy(bytes.begin(), bytes.end(), staging.bytes), staging.bytes + size, 0);
    return staging;
}

VkBuffer Batch::add_buffer(List<uint8_t> bytes, uint64_t size, VkBufferUsageFlags usage, Bytes* result) {
    const Staging staging = stage(bytes, size);
    const auto reserved = reserved_.find(result);
    VkBuffer buffer = reserved != reserved_.end() ? reserved->second : create_buffer(size, usage);
    const VkBufferCopy whole{.size = size};
    vk().CmdCopyBuffer(commands_, staging.buffer, buffer, 1, &whole);
    if (result != nullptr) {
        const auto copy = [=, this] { vk().CmdCopyBuffer(commands_, buffer, staging.buffer, 1, &whole); };
        downloads_.push_back({copy, staging.bytes, result->size(), result});
    }
    return buffer;
}

uint64_t Batch::reserve_buffer(const Bytes& result) {
    constexpr VkBufferUsageFlags kUsage =
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    return address_of(reserved_[&result] = create_buffer(padded_size(result.size()), kUsage));
}

VkImageView Batch::add_image(const Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage,
                             const std::string& what, Bytes* result) {
    device::check_image(image, shape, what);
    if (shape.dimension == ImageDimension::Cube && shape.is_array && !device().has_feature("imageCubeArray")) {
        device().lacks(format("the feature `imageCubeArray`, which {} needs", what));
    }
    VkImage handle = create_image(image, shape, usage, what);
    const VkImageAspectFlags aspect = shape.is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageSubresourceRange range{aspect, 0, image.levels, 0, image.layers};
    record_general_layout(vk(), commands_, handle, range);

    const Staging staging = stage(image.texels, byte_size(image));
    const std::vector<VkBufferImageCopy> copies = level_copies(image, aspect);
    if (image.samples == 1 && (!image.texels.empty() || (usage & kReadByShaders) != 0)) {
        vk().CmdCopyBufferToImage(commands_, staging.buffer, handle, VK_IMAGE_LAYOUT_GENERAL, size32(copies),
                                  copies.data());
    }
    if (result != nullptr) {
        const auto copy = [=, this] {
            vk().CmdCopyImageToBuffer(commands_, handle, VK_IMAGE_LAYOUT_GENERAL, staging.buffer, size32(copies),
                                      copies.data());
        };
        downloads_.push_back({copy, staging.bytes, byte_size(image), result});
    }

    const VkImageViewCreateInfo view{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = handle,
        .viewType = view_type(shape),
        .format = vulkan_format(image.format, shape.is_depth),
        .subresourceRange = {aspect, 0, shape.is_storage ? 1 : image.levels, 0, image.layers}};
    return create(vk().CreateImageView, vk().DestroyImageView, view, "create a view of " + what);
}

void Batch::barrier() {
    const VkMemoryBarrier everything{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = kAnyAccess | VK_ACCESS_HOST_READ_BIT};
    vk().CmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &everything, 0,
                            nullptr, 0, nullptr);
}

void Batch::finish() {
    barrier();
    for (const std::function<void()>& record : epilogue_) record();
    for (const Download& download : downloads_) download.record_copy();
    barrier();
    check(vk().EndCommandBuffer(commands_), "record commands");
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    check(vk().QueueSubmit(device().queue(), 1, &submit, VK_NULL_HANDLE), "start the work");
    check(vk().QueueWaitIdle(device().queue()), "finish the work");
    for (const Download& download : downloads_) {
        download.result->assign(download.source, download.source + download.size);
    }
}

}  // namespace umber::vulkan
