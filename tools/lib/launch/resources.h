// What stays on the device from one dispatch to the next. None of these changes once it is made, but for its contents.
#pragma once

#include "tools/lib/launch/context.h"

namespace umber::launcher {

/// Owns some Vulkan objects, and keeps their device open.
class Resource {
public:
    explicit Resource(std::shared_ptr<Context> context) : context_(std::move(context)), objects_(context_->device()) {}

    const std::shared_ptr<Context>& context() const { return context_; }
    /// Throws unless it was made from `context`. `what` names it.
    void require_context(const Context& context, std::string_view what) const;

protected:
    const vulkan::Device& device() const { return objects_.device(); }
    const vulkan::Functions& vk() const { return objects_.vk(); }
    vulkan::Objects& objects() { return objects_; }

private:
    std::shared_ptr<Context> context_;
    vulkan::Objects objects_;
};

class Buffer : public Resource {
public:
    static constexpr uint64_t kWholeSize = UINT64_MAX;

    Buffer(std::shared_ptr<Context> context, uint64_t size);

    VkBuffer handle() const { return handle_; }
    uint64_t size() const { return size_; }
    uint64_t address() const { return address_; }
    /// Throws unless the bytes lie inside. Gives how many there are, which for `kWholeSize` is the rest.
    uint64_t checked_size(uint64_t offset, uint64_t size) const;

    void write(uint64_t offset, List<uint8_t> bytes) const;
    void read(uint64_t offset, std::span<uint8_t> bytes) const;

private:
    uint64_t size_;
    VkBuffer handle_ = VK_NULL_HANDLE;
    uint64_t address_ = 0;
};

/// It keeps the general layout, which serves every use.
class DeviceImage : public Resource {
public:
    /// `size` has no texels. Of `shape`, only the dimension and whether it holds depths count.
    DeviceImage(std::shared_ptr<Context> context, Image size, ir::ImageShape shape);

    VkImage handle() const { return handle_; }
    const Image& size() const { return size_; }
    const ir::ImageShape& shape() const { return shape_; }
    VkFormat format() const { return vulkan::vulkan_format(size_.format, shape_.is_depth); }
    bool has_feature(VkFormatFeatureFlags feature) const { return (features_ & feature) != 0; }
    VkImageSubresourceRange levels_from(uint32_t level) const;
    /// Zero for a level that it lacks.
    uint64_t level_bytes(uint32_t level) const;

    void write(uint32_t level, List<uint8_t> bytes) const;
    void read(uint32_t level, std::span<uint8_t> bytes) const;

private:
    void clear();
    /// Also checks that `bytes` is the size of the level.
    uint64_t row_bytes(uint32_t level, uint64_t bytes) const;
    std::vector<VkBufferImageCopy> copies_of_rows(uint32_t level, uint64_t first, uint64_t count) const;

    Image size_;
    ir::ImageShape shape_;
    VkFormatFeatureFlags features_;
    VkImage handle_ = VK_NULL_HANDLE;
};

/// An image as one parameter sees it.
class ImageView : public Resource {
public:
    /// Throws unless the image suits `parameter`, whose texels are of the kind `texel`.
    ImageView(std::shared_ptr<const DeviceImage> image, uint32_t level, const reflect::Resource& parameter,
              ir::TypeKind texel);
    ImageView(const ImageView&) = delete;
    ImageView& operator=(const ImageView&) = delete;
    ~ImageView() { vk().DestroyImageView(device().handle(), handle_, nullptr); }

    VkImageView handle() const { return handle_; }
    const DeviceImage& image() const { return *image_; }
    uint32_t first_level() const { return range_.baseMipLevel; }
    uint32_t level_count() const { return range_.levelCount; }

private:
    std::shared_ptr<const DeviceImage> image_;
    VkImageSubresourceRange range_;
    VkImageView handle_ = VK_NULL_HANDLE;
};

class DeviceSampler : public Resource {
public:
    DeviceSampler(std::shared_ptr<Context> context, const Sampler& settings, bool compares);

    VkSampler handle() const { return handle_; }
    bool is_linear() const { return is_linear_; }
    bool compares() const { return compares_; }

private:
    bool is_linear_;
    bool compares_;
    VkSampler handle_;
};

}  // namespace umber::launcher
