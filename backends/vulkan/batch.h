#pragma once

#include <map>

#include "backends/device/formats.h"
#include "backends/vulkan/device.h"

namespace umber::vulkan {

/// The format that has `channels` channels of `bytes` bytes each, or `VK_FORMAT_UNDEFINED`.
VkFormat vulkan_format(Channel channel, uint32_t bytes, uint32_t channels);
/// A depth image holds `R32f`.
VkFormat vulkan_format(ir::ImageFormat format, bool is_depth);

/// Vulkan has no empty buffer, and a shader may read a whole row of 16 bytes.
constexpr uint64_t padded_size(uint64_t bytes) { return bytes == 0 ? 16 : (bytes + 15) / 16 * 16; }

/// One command buffer and everything that it uses, which lives as long as the batch. Data sits in device-local memory
/// and travels through staging buffers. Images keep the general layout, which serves every use.
class Batch {
public:
    explicit Batch(const Device& device);

    const Device& device() const { return device_; }
    const Functions& vk() const { return device_.vk(); }
    VkCommandBuffer commands() const { return commands_; }

    /// Calls a function of the form `vkCreateThing(device, info, allocator, thing)`.
    template <class Info, class Handle>
    Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                  void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info,
                  std::string_view action) {
        Handle handle = VK_NULL_HANDLE;
        check(make(device_.handle(), &info, nullptr, &handle), action);
        return own(handle, destroy);
    }
    template <class Handle>
    Handle own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
        cleanup_.add([device = device_.handle(), handle, destroy] { destroy(device, handle, nullptr); });
        return handle;
    }

    /// `size` is not zero, and what `bytes` leaves of it is zeros. `result`, if given, gets its own size in bytes back.
    VkBuffer add_buffer(List<uint8_t> bytes, uint64_t size, VkBufferUsageFlags usage, Bytes* result = nullptr);
    /// Makes, ahead of time, the storage buffer that `add_buffer` will fill for `result`, and gives its address.
    uint64_t reserve_buffer(const Bytes& result);
    /// Of a buffer that has the usage for it.
    uint64_t address_of(VkBuffer buffer) const;
    /// `what` names the image in errors. `result`, if given, gets its texels back. An empty attachment is not uploaded.
    VkImageView add_image(const Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage,
                          const std::string& what, Bytes* result = nullptr);
    /// The views that were bound as input attachments, for the render pass to hold.
    std::vector<std::pair<const Binding*, VkImageView>>& input_attachments() { return input_attachments_; }
    /// Has `record` add commands after the job's own, and before the results are copied.
    void after_job(std::function<void()> record) { epilogue_.push_back(std::move(record)); }
    /// `shader` and `specializations` must outlive the pipeline's creation.
    VkPipelineShaderStageCreateInfo add_stage(const Shader& shader, const VkSpecializationInfo& specializations);

    /// Makes everything so far visible to everything that follows.
    void barrier();
    /// Runs the commands, waits, and fills in the results.
    void finish();

protected:
    struct NoCommands {};
    Batch(const Device& device, NoCommands /*unused*/) : device_(device) {}

    struct Staging {
        VkBuffer buffer;
        uint8_t* bytes;
    };
    struct Download {
        std::function<void()> record_copy;
        const uint8_t* source;
        uint64_t size;
        Bytes* result;
    };

    VkDeviceMemory allocate(const VkMemoryRequirements& requirements, bool is_for_host, bool has_address = false);
    VkBuffer create_buffer(uint64_t size, VkBufferUsageFlags usage, uint8_t** mapping = nullptr);
    Staging stage(List<uint8_t> bytes, uint64_t size);
    VkImage create_image(const Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage,
                         const std::string& what);
    /// Gives memory to the levels of a sparse image that are to have some.
    void bind_resident_levels(VkImage handle, const Image& image, const std::string& what);

    const Device& device_;
    Cleanup cleanup_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::vector<std::function<void()>> epilogue_;
    std::vector<Download> downloads_;
    std::vector<std::pair<const Binding*, VkImageView>> input_attachments_;
    std::map<const Bytes*, VkBuffer> reserved_;
};

VkImageViewType view_type(const ir::ImageShape& shape);
VkShaderStageFlagBits stage_bit(ir::Stage stage);

}  // namespace umber::vulkan
