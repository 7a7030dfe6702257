#include "backends/vulkan/bound_images.h"

#include "backends/device/check_job.h"
#include "backends/device/descriptors.h"
#include "backends/vulkan/sample_copier.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

std::string quoted_name(const Binding& binding) { return format("`{}`", device::name_of(binding)); }

}  // namespace

VkImageView upload_image(Batch& batch, Binding& binding) {
    Image& image = binding.image;
    ir::ImageShape shape = binding.resource.image;
    const std::string what = quoted_name(binding);
    const VkImageUsageFlags usage = shape.is_storage ? VK_IMAGE_USAGE_STORAGE_BIT
                                    : shape.dimension == ir::ImageDimension::Attachment
                                        ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                        : VK_IMAGE_USAGE_SAMPLED_BIT;
    Bytes* result = shape.is_storage ? &image.texels : nullptr;
    if (!shape.is_multisampled) return batch.add_image(image, shape, usage, what, result);

    batch.device().require_feature("shaderStorageImageMultisample", what);
    // No kernel can write a depth format, and a shader that only loads cannot tell `R32f` from one.
    shape.is_depth = false;
    VkImageView samples = batch.add_image(image, shape, usage | VK_IMAGE_USAGE_STORAGE_BIT, what);
    const Image layered{image.format, image.width, image.height, 1, image.layers * image.samples, 1, image.texels};
    VkImageView planes =
        batch.add_image(layered, {.is_array = true, .is_storage = true}, VK_IMAGE_USAGE_STORAGE_BIT, what, result);
    const SampleCopier copier(batch, image, shape.is_array, {planes, samples});
    copier.record(true);
    if (result != nullptr) batch.after_job([copier] { copier.record(false); });
    return samples;
}

VkBufferView upload_texel_buffer(Batch& batch, Binding& binding) {
    Image& image = binding.image;
    const ir::ImageShape& shape = binding.resource.image;
    const Device& device = batch.device();
    const std::string what = quoted_name(binding);
    device::check_image(image, shape, what);
    device.require_within(image.width, device.limits().maxTexelBufferElements, "texels of " + what);
    const VkFormat texels = vulkan_format(image.format, false);
    const VkFormatFeatureFlags needed =
        shape.is_storage ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    if ((device.format_properties(texels).bufferFeatures & needed) == 0) {
        device.lacks(format("the format {} for {}", format_info(image.format).name, what));
    }
    image.texels.resize(byte_size(image));
    const VkBufferUsageFlags usage =
        shape.is_storage ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    const VkBufferViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = batch.add_buffer(image.texels, image.texels.size(), usage,
                                                                 shape.is_storage ? &image.texels : nullptr),
                                      .format = texels,
                                      .range = VK_WHOLE_SIZE};
    return batch.create(batch.vk().CreateBufferView, batch.vk().DestroyBufferView, view, "create a view of " + what);
}

}  // namespace umber::vulkan
