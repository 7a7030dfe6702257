#pragma once

#include <map>

#include "backends/vulkan/objects.h"

namespace umber::vulkan {

/// One command buffer and everything that it uses, which lives as long as the batch. Data sits in device-local memory
/// and travels through staging buffers. Images keep the general layout, which serves every use.
class Batch : public Objects {
public:
    explicit Batch(const Device& device);

    VkCommandBuffer commands() const { return commands_; }

    /// `size` is not zero, and what `bytes` leaves of it is zeros. `result`, if given, gets its own size in bytes back.
    VkBuffer add_buffer(List<uint8_t> bytes, uint64_t size, VkBufferUsageFlags usage, Bytes* result = nullptr);
    /// Makes, ahead of time, the storage buffer that `add_buffer` will fill for `result`, and gives its address.
    uint64_t reserve_buffer(const Bytes& result);
    /// `what` names the image in errors. `result`, if given, gets its texels back. An empty attachment is not uploaded.
    VkImageView add_image(const Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage,
                          const std::string& what, Bytes* result = nullptr);
    /// The views that were bound as input attachments, for the render pass to hold.
    std::vector<std::pair<const Binding*, VkImageView>>& input_attachments() { return input_attachments_; }
    /// Has `record` add commands after the job's own, and before the results are copied.
    void after_job(std::function<void()> record) { epilogue_.push_back(std::move(record)); }

    /// Makes everything so far visible to everything that follows.
    void barrier();
    /// Runs the commands, waits, and fills in the results.
    void finish();

private:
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

    Staging stage(List<uint8_t> bytes, uint64_t size);

    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::vector<std::function<void()>> epilogue_;
    std::vector<Download> downloads_;
    std::vector<std::pair<const Binding*, VkImageView>> input_attachments_;
    std::map<const Bytes*, VkBuffer> reserved_;
};

}  // namespace umber::vulkan
