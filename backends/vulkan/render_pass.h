#pragma once

#include <deque>

#include "backends/device/draw_plan.h"
#include "backends/vulkan/batch.h"

namespace umber::vulkan {

/// The images that a draw goes to, and the one subpass that holds them.
class RenderPass {
public:
    /// Comes after the resources are bound, since some may be input attachments.
    RenderPass(Batch& batch, const DrawJob& job);

    VkRenderPass handle() const { return handle_; }
    /// By location, up to the last that has a target.
    const std::vector<VkPipelineColorBlendAttachmentState>& blending() const { return blending_; }

    void begin();
    void end();
    /// After the batch has finished.
    Frame take_frame();

private:
    void check_limits() const;
    void add_color_target(device::ColorTarget target);
    void add_depth_target(Image image);
    void add_input(const Binding& binding, VkImageView view);
    /// `image` gets its texels back if it has one sample in each pixel. Without any, it starts as `value`.
    VkAttachmentReference add_attachment(Image& image, bool is_depth, uint32_t samples,
                                         const std::array<float, 4>& value);
    VkAttachmentReference add_view(VkImageView view, VkFormat format, uint32_t samples,
                                   std::optional<VkClearValue> clear);
    void create();

    Batch& batch_;
    const Device& device_;
    const DrawState& state_;
    // The batch holds on to the address of each.
    std::deque<Image> targets_;
    std::optional<Image> depth_;
    // By location.
    std::vector<VkAttachmentReference> colors_;
    std::vector<VkAttachmentReference> resolved_colors_;
    std::vector<VkPipelineColorBlendAttachmentState> blending_;
    VkAttachmentReference depth_reference_{};
    std::vector<VkAttachmentReference> inputs_;  ///< By their index.
    // By attachment.
    std::vector<VkAttachmentDescription> attachments_;
    std::vector<VkImageView> views_;
    std::vector<VkClearValue> clears_;
    VkRenderPass handle_ = VK_NULL_HANDLE;
};

}  // namespace umber::vulkan
