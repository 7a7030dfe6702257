#pragma once

#include "backends/vulkan/batch.h"

namespace umber::vulkan {

/// No command copies between a buffer and single samples, so a kernel does, by way of an image with a layer for each.
class SampleCopier {
public:
    SampleCopier(Batch& batch, const Image& image, bool is_array, std::array<VkImageView, 2> planes_and_samples);

    /// An upload goes from the layers to the samples.
    void record(bool is_upload) const;

private:
    std::vector<uint32_t> compile(bool is_upload) const;

    Batch& batch_;
    const Image& image_;
    bool is_array_;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace umber::vulkan
