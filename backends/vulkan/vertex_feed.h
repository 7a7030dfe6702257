#pragma once

#include "backends/vulkan/batch.h"

namespace umber::vulkan {

/// The buffers that feed a vertex shader, and the commands that draw from them.
class VertexFeed {
public:
    /// Uploads and binds, so this comes before the render pass begins.
    VertexFeed(Batch& batch, const DrawJob& job, const reflect::EntryPoint& vertex);

    /// Points into this object.
    VkPipelineVertexInputStateCreateInfo input_state() const;
    void record_draws() const;

private:
    void add_attributes(const reflect::EntryPoint& vertex);
    void add_commands();

    Batch& batch_;
    const DrawJob& job_;
    std::vector<VkVertexInputBindingDescription> bindings_;
    std::vector<VkVertexInputAttributeDescription> attributes_;
    VkBuffer commands_ = VK_NULL_HANDLE;  ///< Of several ranges, since only an indirect draw counts them.
};

}  // namespace umber::vulkan
