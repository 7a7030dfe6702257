#include "backends/vulkan/batch.h"

#include "backends/device/check_job.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

using ir::ImageDimension;

constexpr VkBufferUsageFlags kBufferTransfer = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
constexpr VkImageUsageFlags kImageTransfer = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
constexpr VkImageUsageFlags kReadByShaders =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

struct FormatFamily {
    Channel channel;
    uint32_t bytes;
    VkFormat by_channels[4];
};

#define UMBER_FAMILY(bits, suffix)                                                                                  \
    (bits) / 8, {                                                                                                   \
        VK_FORMAT_R##bits##_##suffix, VK_FORMAT_R##bits##G##bits##_##suffix,                                        \
            VK_FORMAT_R##bits##G##bits##B##bits##_##suffix, VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##suffix \
    }
constexpr FormatFamily kFormatFamilies[] = {
    {Channel::Unorm, UMBER_FAMILY(8, UNORM)},    {Channel::Unorm, UMBER_FAMILY(16, UNORM)},
    {Channel::Snorm, UMBER_FAMILY(8, SNORM)},    {Channel::Snorm, UMBER_FAMILY(16, SNORM)},
    {Channel::Unsigned, UMBER_FAMILY(8, UINT)},  {Channel::Unsigned, UMBER_FAMILY(16, UINT)},
    {Channel::Unsigned, UMBER_FAMILY(32, UINT)}, {Channel::Unsigned, UMBER_FAMILY(64, UINT)},
    {Channel::Signed, UMBER_FAMILY(8, SINT)},    {Channel::Signed, UMBER_FAMILY(16, SINT)},
    {Channel::Signed, UMBER_FAMILY(32, SINT)},   {Channel::Signed, UMBER_FAMILY(64, SINT)},
    {Channel::Float, UMBER_FAMILY(16, SFLOAT)},  {Channel::Float, UMBER_FAMILY(32, SFLOAT)},
    {Channel::Float, UMBER_FAMILY(64, SFLOAT)},
};
#undef UMBER_FAMILY

}  // namespace

VkImageViewType view_type(const ir::ImageShape& shape) {
    switch (shape.dimension) {
        case ImageDimension::D1: return shape.is_array ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
        case ImageDimension::Attachment:
        case ImageDimension::D2: return shape.is_array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
        case ImageDimension::Cube: return shape.is_array ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
        case ImageDimension::Buffer:
        case ImageDimension::D3: break;
    }
    return VK_IMAGE_VIEW_TYPE_3D;
}

namespace {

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

VkFormat vulkan_format(Channel channel, uint32_t bytes, uint32_t channels) {
    for (const FormatFamily& family : kFormatFamilies) {
        if (family.channel == channel && family.bytes == bytes) return family.by_channels[channels - 1];
    }
    return VK_FORMAT_UNDEFINED;
}

VkFormat vulkan_format(ir::ImageFormat format, bool is_depth) {
    if (format == ir::ImageFormat::R11fG11fB10f) return VK_FORMAT_B10G11R11_UFLOAT_PACK32;
    if (format == ir::ImageFormat::Rgb10A2) return VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    if (format == ir::ImageFormat::Rgb10a2ui) return VK_FORMAT_A2B10G10R10_UINT_PACK32;
    const FormatInfo& info = format_info(format);
    return is_depth ? VK_FORMAT_D32_SFLOAT : vulkan_format(info.channel, info.channel_bytes(), info.channels);
}

VkShaderStageFlagBits stage_bit(ir::Stage stage) {
    constexpr VkShaderStageFlagBits kBits[] = {
#define UMBER_STAGE(Name, word, name, model, bit, ...) VK_SHADER_STAGE_##bit,
#include "ir/stages.def"
    };
    return kBits[static_cast<size_t>(stage)];
}

Batch::Batch(const Device& device) : device_(device) {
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

VkDeviceMemory Batch::allocate(const VkMemoryRequirements& requirements, bool is_for_host, bool has_address) {
    VkPhysicalDeviceMemoryProperties memory;
    vk().GetPhysicalDeviceMemoryProperties(device_.physical(), &memory);
    const VkFlags needed = is_for_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    const VkFlags liked = is_for_host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    for (const VkFlags flags : {needed | liked, needed}) {
        for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
            const VkMemoryType& type = memory.memoryTypes[i];
            if ((requirements.memoryTypeBits >> i & 1) == 0 || (type.propertyFlags & flags) != flags) continue;
            if (requirements.size > memory.memoryHeaps[type.heapIndex].size) continue;
            const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
            const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, has_address ? &addressed : nullptr,
                                            requirements.size, i};
            return create(vk().AllocateMemory, vk().FreeMemory, info, format("hold {} bytes", requirements.size));
        }
    }
    device_.lacks(format("the memory for {} bytes", requirements.size));
}

VkBuffer Batch::create_buffer(uint64_t size, VkBufferUsageFlags usage, uint8_t** mapping) {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage | kBufferTransfer};
    VkBuffer buffer = create(vk().CreateBuffer, vk().DestroyBuffer, info, "create a buffer");
    VkMemoryRequirements requirements;
    vk().GetBufferMemoryRequirements(device_.handle(), buffer, &requirements);
    VkDeviceMemory memory =
        allocate(requirements, mapping != nullptr, (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0);
    check(vk().BindBufferMemory(device_.handle(), buffer, memory, 0), "bind memory");
    if (mapping != nullptr) {
        void* address = nullptr;
        check(vk().MapMemory(device_.handle(), memory, 0, VK_WHOLE_SIZE, 0, &address), "map memory");
        *mapping = static_cast<uint8_t*>(address);
    }
    return buffer;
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

uint64_t Batch::address_of(VkBuffer buffer) const {
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
    const bool is_core = device_.version() >= VK_API_VERSION_1_2;
    return (is_core ? vk().GetBufferDeviceAddress : vk().GetBufferDeviceAddressKHR)(device_.handle(), &info);
}

VkImage Batch::create_image(const Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage,
                            const std::string& what) {
    VkImageCreateFlags flags =
        shape.dimension == ImageDimension::Cube ? VkFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0;
    if (image.first_resident_level != 0) {
        device_.require_feature(
            shape.dimension == ImageDimension::D3 ? "sparseResidencyImage3D" : "sparseResidencyImage2D", what);
        if (shape.dimension == ImageDimension::D1) device_.lacks(format("sparse 1D textures, which {} needs", what));
        flags |= VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT;
    }
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .flags = flags,
                                 .imageType = shape.dimension == ImageDimension::D1   ? VK_IMAGE_TYPE_1D
                                              : shape.dimension == ImageDimension::D3 ? VK_IMAGE_TYPE_3D
                                                                                      : VK_IMAGE_TYPE_2D,
                                 .format = vulkan_format(image.format, shape.is_depth),
                                 .extent = {image.width, image.height, image.depth},
                                 .mipLevels = image.levels,
                                 .arrayLayers = image.layers,
                                 .samples = static_cast<VkSampleCountFlagBits>(image.samples),
                                 .tiling = VK_IMAGE_TILING_OPTIMAL,
                                 .usage = usage | kImageTransfer};
    VkImageFormatProperties most;
    if (vk().GetPhysicalDeviceImageFormatProperties(device_.physical(), info.format, info.imageType, info.tiling,
                                                    info.usage, info.flags, &most) != VK_SUCCESS) {
        device_.lacks(format("the format {} for {}", shape.is_depth ? "d32" : format_info(image.format).name, what));
    }
    if ((most.sampleCounts & image.samples) == 0) {
        device_.lacks(format("{} samples in each pixel of {}", image.samples, what));
    }
    device_.require_within(image.width, most.maxExtent.width, "columns of " + what);
    device_.require_within(image.height, most.maxExtent.height, "rows of " + what);
    device_.require_within(image.depth, most.maxExtent.depth, "slices of " + what);
    device_.require_within(image.layers, most.maxArrayLayers, "layers of " + what);
    device_.require_within(image.levels, most.maxMipLevels, "levels of " + what);
    device_.require_within(byte_size(image), most.maxResourceSize, "bytes of " + what);

    VkImage handle = create(vk().CreateImage, vk().DestroyImage, info, "create " + what);
    if (image.first_resident_level != 0) {
        bind_resident_levels(handle, image, what);
        return handle;
    }
    VkMemoryRequirements requirements;
    vk().GetImageMemoryRequirements(device_.handle(), handle, &requirements);
    check(vk().BindImageMemory(device_.handle(), handle, allocate(requirements, false), 0), "bind memory");
    return handle;
}

VkImageView Batch::add_image(const Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage,
                             const std::string& what, Bytes* result) {
    device::check_image(image, shape, what);
    if (shape.dimension == ImageDimension::Cube && shape.is_array && !device_.has_feature("imageCubeArray")) {
        device_.lacks(format("the feature `imageCubeArray`, which {} needs", what));
    }
    VkImage handle = create_image(image, shape, usage, what);
    const VkImageAspectFlags aspect = shape.is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageSubresourceRange range{aspect, 0, image.levels, 0, image.layers};
    const VkImageMemoryBarrier transition{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = kAnyAccess,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = handle,
                                          .subresourceRange = range};
    vk().CmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                            nullptr, 0, nullptr, 1, &transition);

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

VkPipelineShaderStageCreateInfo Batch::add_stage(const Shader& shader, const VkSpecializationInfo& specializations) {
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = shader.words.size_bytes(),
                                        .pCode = shader.words.data()};
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage_bit(shader.entry->stage),
            .module = create(vk().CreateShaderModule, vk().DestroyShaderModule, info, "load the module"),
            .pName = shader.entry->symbol.c_str(),
            .pSpecializationInfo = specializations.mapEntryCount != 0 ? &specializations : nullptr};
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
    check(vk().QueueSubmit(device_.queue(), 1, &submit, VK_NULL_HANDLE), "start the work");
    check(vk().QueueWaitIdle(device_.queue()), "finish the work");
    for (const Download& download : downloads_) {
        download.result->assign(download.source, download.source + download.size);
    }
}

}  // namespace umber::vulkan
