#include "backends/vulkan/objects.h"

#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

using ir::ImageDimension;

constexpr VkBufferUsageFlags kBufferTransfer = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
constexpr VkImageUsageFlags kImageTransfer = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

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

VkShaderStageFlagBits stage_bit(ir::Stage stage) {
    constexpr VkShaderStageFlagBits kBits[] = {
#define UMBER_STAGE(Name, word, name, model, bit, ...) VK_SHADER_STAGE_##bit,
#include "ir/stages.def"
    };
    return kBits[static_cast<size_t>(stage)];
}

VkDeviceMemory Objects::allocate(const VkMemoryRequirements& requirements, bool is_for_host, bool has_address) {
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

VkBuffer Objects::create_buffer(uint64_t size, VkBufferUsageFlags usage, uint8_t** mapping) {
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

uint64_t Objects::address_of(VkBuffer buffer) const {
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
    const bool is_core = device_.version() >= VK_API_VERSION_1_2;
    return (is_core ? vk().GetBufferDeviceAddress : vk().GetBufferDeviceAddressKHR)(device_.handle(), &info);
}

VkImage Objects::create_image(const Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage,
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

VkPipelineShaderStageCreateInfo Objects::add_stage(const Shader& shader, const VkSpecializationInfo& specializations) {
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = shader.words.size_bytes(),
                                        .pCode = shader.words.data()};
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage_bit(shader.entry->stage),
            .module = create(vk().CreateShaderModule, vk().DestroyShaderModule, info, "load the module"),
            .pName = shader.entry->symbol.c_str(),
            .pSpecializationInfo = specializations.mapEntryCount != 0 ? &specializations : nullptr};
}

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
