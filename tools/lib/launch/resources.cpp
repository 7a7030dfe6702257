#include "tools/lib/launch/resources.h"

#include <algorithm>

#include "backends/device/check_job.h"
#include "backends/device/refuse.h"
#include "ir/text/spelling.h"

namespace umber::launcher {
namespace {

/// Far beyond any device's memory, and small enough that no sum with it wraps.
constexpr uint64_t kLargestBuffer = uint64_t{1} << 48;

ir::TypeKind texel_kind(ir::ImageFormat format) {
    const Channel channel = format_info(format).channel;
    if (channel == Channel::Signed) return ir::TypeKind::Signed;
    return channel == Channel::Unsigned ? ir::TypeKind::Unsigned : ir::TypeKind::Float;
}

std::string_view format_name(const DeviceImage& image) {
    return image.shape().is_depth ? "d32" : format_info(image.size().format).name;
}

void check_fit(const DeviceImage& image, const reflect::Resource& parameter, ir::TypeKind texel) {
    const ir::ImageShape& shape = parameter.image;
    const ir::ImageFormat given = image.size().format;
    if (shape.dimension != image.shape().dimension) {
        refuse("`{}` takes a {} image, but this one is {}", parameter.name,
               ir::text::word_for(ir::text::kDimensionWords, shape.dimension),
               ir::text::word_for(ir::text::kDimensionWords, image.shape().dimension));
    }
    if (shape.format != ir::ImageFormat::Unknown && (shape.format != given || image.shape().is_depth)) {
        refuse("`{}` takes the format {}, but this image has {}", parameter.name, format_info(shape.format).name,
               format_name(image));
    }
    if (texel != texel_kind(given) || shape.is_depth != image.shape().is_depth) {
        refuse("`{}` cannot take the texels of the format {}", parameter.name, format_name(image));
    }
    device::check_image(image.size(), shape, format("`{}`", parameter.name));
}

}  // namespace

void Resource::require_context(const Context& context, std::string_view what) const {
    if (context_.get() != &context) refuse("{} belongs to another device", what);
}

Buffer::Buffer(std::shared_ptr<Context> owner, uint64_t size) : Resource(std::move(owner)), size_(size) {
    device().require_within(size, kLargestBuffer, "bytes in a buffer");
    const bool has_address = device().has_feature("bufferDeviceAddress");
    VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    if (has_address) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    handle_ = objects().create_buffer(vulkan::padded_size(size), usage);
    if (has_address) address_ = objects().address_of(handle_);
    context()->run([&](VkCommandBuffer commands) { vk().CmdFillBuffer(commands, handle_, 0, VK_WHOLE_SIZE, 0); });
}

uint64_t Buffer::checked_size(uint64_t offset, uint64_t size) const {
    if (offset > size_) refuse("the offset {} is past the end of a buffer of {} bytes", offset, size_);
    if (size == kWholeSize) return size_ - offset;
    if (size > size_ - offset) refuse("{} bytes from {} on do not fit in a buffer of {}", size, offset, size_);
    return size;
}

void Buffer::write(uint64_t offset, List<uint8_t> bytes) const {
    checked_size(offset, bytes.size());
    context()->upload(bytes, 1, [&](VkCommandBuffer commands, VkBuffer staging, uint64_t at, uint64_t size) {
        const VkBufferCopy piece{0, offset + at, size};
        vk().CmdCopyBuffer(commands, staging, handle_, 1, &piece);
    });
}

void Buffer::read(uint64_t offset, std::span<uint8_t> bytes) const {
    checked_size(offset, bytes.size());
    context()->download(bytes, 1, [&](VkCommandBuffer commands, VkBuffer staging, uint64_t at, uint64_t size) {
        const VkBufferCopy piece{offset + at, 0, size};
        vk().CmdCopyBuffer(commands, handle_, staging, 1, &piece);
    });
}

DeviceImage::DeviceImage(std::shared_ptr<Context> owner, Image size, ir::ImageShape shape)
    : Resource(std::move(owner)),
      size_(std::move(size)),
      shape_(shape),
      features_(device().format_properties(format()).optimalTilingFeatures) {
    shape_.is_array = size_.layers > (shape.dimension == ir::ImageDimension::Cube ? 6U : 1U) &&
                      shape.dimension != ir::ImageDimension::D3;
    device::check_image(size_, shape_, "an image");
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    if (has_feature(VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) && !shape.is_depth) usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    handle_ = objects().create_image(size_, shape_, usage, "an image");
    clear();
}

VkImageSubresourceRange DeviceImage::levels_from(uint32_t level) const {
    if (level >= size_.levels) refuse("there is no level {} in an image of {}", level, size_.levels);
    const VkImageAspectFlags aspect = shape_.is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    return {aspect, level, size_.levels - level, 0, size_.layers};
}

void DeviceImage::clear() {
    const VkImageSubresourceRange all = levels_from(0);
    context()->run([&](VkCommandBuffer commands) {
        vulkan::record_general_layout(vk(), commands, handle_, all);
        const VkClearValue zero{};
        if (shape_.is_depth) {
            vk().CmdClearDepthStencilImage(commands, handle_, VK_IMAGE_LAYOUT_GENERAL, &zero.depthStencil, 1, &all);
        } else {
            vk().CmdClearColorImage(commands, handle_, VK_IMAGE_LAYOUT_GENERAL, &zero.color, 1, &all);
        }
    });
}

uint64_t DeviceImage::level_bytes(uint32_t level) const {
    return level < size_.levels ? texel_count(size_, level) * format_info(size_.format).bytes : 0;
}

uint64_t DeviceImage::row_bytes(uint32_t level, uint64_t bytes) const {
    levels_from(level);
    if (bytes != level_bytes(level)) refuse("level {} has {} bytes, not {}", level, level_bytes(level), bytes);
    return uint64_t{extent_at(size_.width, level)} * format_info(size_.format).bytes;
}

/// The rows are counted through all the layers or slices, each of which takes a copy of its own.
std::vector<VkBufferImageCopy> DeviceImage::copies_of_rows(uint32_t level, uint64_t first, uint64_t count) const {
    const uint32_t width = extent_at(size_.width, level);
    const uint32_t height = extent_at(size_.height, level);
    const bool has_slices = shape_.dimension == ir::ImageDimension::D3;
    std::vector<VkBufferImageCopy> copies;
    for (uint64_t done = 0; done < count; done += copies.back().imageExtent.height) {
        const auto plane = static_cast<uint32_t>((first + done) / height);
        const auto y = static_cast<uint32_t>((first + done) % height);
        const auto rows = static_cast<uint32_t>(std::min<uint64_t>(height - y, count - done));
        copies.push_back({.bufferOffset = done * width * format_info(size_.format).bytes,
                          .imageSubresource = {levels_from(level).aspectMask, level, has_slices ? 0 : plane, 1},
                          .imageOffset = {0, static_cast<int32_t>(y), has_slices ? static_cast<int32_t>(plane) : 0},
                          .imageExtent = {width, rows, 1}});
    }
    return copies;
}

void DeviceImage::write(uint32_t level, List<uint8_t> bytes) const {
    const uint64_t row = row_bytes(level, bytes.size());
    context()->upload(bytes, row, [&](VkCommandBuffer commands, VkBuffer staging, uint64_t at, uint64_t size) {
        const std::vector<VkBufferImageCopy> copies = copies_of_rows(level, at / row, size / row);
        vk().CmdCopyBufferToImage(commands, staging, handle_, VK_IMAGE_LAYOUT_GENERAL, size32(copies), copies.data());
    });
}

void DeviceImage::read(uint32_t level, std::span<uint8_t> bytes) const {
    const uint64_t row = row_bytes(level, bytes.size());
    context()->download(bytes, row, [&](VkCommandBuffer commands, VkBuffer staging, uint64_t at, uint64_t size) {
        const std::vector<VkBufferImageCopy> copies = copies_of_rows(level, at / row, size / row);
        vk().CmdCopyImageToBuffer(commands, handle_, VK_IMAGE_LAYOUT_GENERAL, staging, size32(copies), copies.data());
    });
}

ImageView::ImageView(std::shared_ptr<const DeviceImage> image, uint32_t level, const reflect::Resource& parameter,
                     ir::TypeKind texel)
    : Resource(image->context()), image_(std::move(image)), range_(image_->levels_from(level)) {
    check_fit(*image_, parameter, texel);
    const ir::ImageShape& shape = parameter.image;
    const std::string what = format("`{}`", parameter.name);
    if (shape.is_storage && !image_->has_feature(VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)) {
        device().lacks(format("the format {} for {}", format_name(*image_), what));
    }
    if (shape.dimension == ir::ImageDimension::Cube && shape.is_array) device().require_feature("imageCubeArray", what);
    if (shape.is_storage) range_.levelCount = 1;
    const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image_->handle(),
                                     .viewType = vulkan::view_type(shape),
                                     .format = image_->format(),
                                     .subresourceRange = range_};
    vulkan::check(vk().CreateImageView(device().handle(), &info, nullptr, &handle_), "create a view of " + what);
}

DeviceSampler::DeviceSampler(std::shared_ptr<Context> owner, const Sampler& settings, bool compares)
    : Resource(std::move(owner)),
      is_linear_(settings.filter == Filter::Linear),
      compares_(compares),
      handle_(objects().create_sampler(settings, compares)) {}

}  // namespace umber::launcher
