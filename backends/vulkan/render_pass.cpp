#include "backends/vulkan/render_pass.h"

#include "backends/device/check_job.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

constexpr VkColorComponentFlags kAllChannels = 15;

VkBlendFactor vulkan_factor(BlendFactor factor) {
    // Vulkan has the same order, with the factors of a constant colour in between.
    const int gap = VK_BLEND_FACTOR_SRC1_COLOR - static_cast<int>(BlendFactor::SecondSource);
    return static_cast<VkBlendFactor>(static_cast<int>(factor) + (factor >= BlendFactor::SecondSource ? gap : 0));
}

VkPipelineColorBlendAttachmentState vulkan_blend(const Blend& blend) {
    return {.blendEnable = blend.is_enabled() ? VK_TRUE : VK_FALSE,
            .srcColorBlendFactor = vulkan_factor(blend.color.source),
            .dstColorBlendFactor = vulkan_factor(blend.color.destination),
            .colorBlendOp = static_cast<VkBlendOp>(blend.color.operation),
            .srcAlphaBlendFactor = vulkan_factor(blend.alpha.source),
            .dstAlphaBlendFactor = vulkan_factor(blend.alpha.destination),
            .alphaBlendOp = static_cast<VkBlendOp>(blend.alpha.operation),
            .colorWriteMask = kAllChannels};
}

}  // namespace

RenderPass::RenderPass(Batch& batch, const DrawJob& job) : batch_(batch), device_(batch.device()), state_(job.state) {
    check_limits();
    const VkPhysicalDeviceLimits& limits = device_.limits();
    const uint32_t most = std::min(limits.maxColorAttachments, limits.maxFragmentOutputAttachments);
    const auto limit = [&](uint64_t locations, const std::string& name) {
        device_.require_within(locations, most, format("locations for targets up to `{}`", name));
    };
    for (device::ColorTarget& target : device::color_targets(job, limit)) add_color_target(std::move(target));
    if (std::optional<Image> depth = device::depth_target(job)) add_depth_target(std::move(*depth));
    for (const auto& [binding, view] : batch.input_attachments()) add_input(*binding, view);
    create();
}

void RenderPass::check_limits() const {
    const VkPhysicalDeviceLimits& limits = device_.limits();
    device_.require_within(state_.width, limits.maxFramebufferWidth, "columns of the target");
    device_.require_within(state_.height, limits.maxFramebufferHeight, "rows of the target");
    device_.require_within(state_.layers, limits.maxFramebufferLayers, "layers of the target");
    if ((limits.framebufferNoAttachmentsSampleCounts & state_.samples) == 0) {
        device_.lacks(format("targets with {} samples in each pixel", state_.samples));
    }
    const auto differs = [&](const Blend& blend) { return blend != state_.blends.front(); };
    if (std::ranges::any_of(state_.blends, differs)) device_.require_feature("independentBlend", "the blending");
    if (state_.views == 0) return;
    device_.require_feature("multiview", "a draw with views");
    const auto multiview =
        device_.properties<VkPhysicalDeviceMultiviewProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_PROPERTIES);
    device_.require_within(state_.views, multiview.maxMultiviewViewCount, "views");
}

void RenderPass::add_color_target(device::ColorTarget target) {
    const device::Slot& slot = target.slot;
    const VkFormatProperties properties = device_.format_properties(vulkan_format(target.image.format, false));
    if (target.blend.is_enabled() &&
        (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) == 0) {
        device_.lacks(format("blending for the format {}", format_info(target.image.format).name));
    }
    if (slot.location >= colors_.size()) {
        colors_.resize(slot.location + 1, {VK_ATTACHMENT_UNUSED});
        resolved_colors_.resize(slot.location + 1, {VK_ATTACHMENT_UNUSED});
        blending_.resize(slot.location + 1, vulkan_blend({}));
    }
    blending_[slot.location] = vulkan_blend(target.blend);
    // Channels that the shader does not write keep the clear colour.
    if (device_.has_feature("independentBlend")) blending_[slot.location].colorWriteMask = (1U << slot.lanes) - 1;

    Image& image = targets_.emplace_back(std::move(target.image));
    colors_[slot.location] = add_attachment(image, false, state_.samples, target.clear_color);
    if (state_.samples > 1) resolved_colors_[slot.location] = add_attachment(image, false, 1, {});
}

void RenderPass::add_depth_target(Image image) {
    depth_reference_ = add_attachment(depth_.emplace(std::move(image)), true, state_.samples, {state_.clear_depth});
}

void RenderPass::add_input(const Binding& binding, VkImageView view) {
    const Image& image = binding.image;
    device::check_input_attachment(binding, state_);
    const uint64_t index = uint64_t{binding.resource.attachment} + binding.element;
    device_.require_within(index + 1, device_.limits().maxPerStageDescriptorInputAttachments, "input attachments");
    if (index >= inputs_.size()) inputs_.resize(index + 1, {VK_ATTACHMENT_UNUSED});
    inputs_[index] = add_view(view, vulkan_format(image.format, false), image.samples, std::nullopt);
}

VkAttachmentReference RenderPass::add_attachment(Image& image, bool is_depth, uint32_t samples,
                                                 const std::array<float, 4>& value) {
    const VkImageUsageFlags usage =
        is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const auto [r, g, b, a] = value;
    const VkClearValue clear =
        is_depth ? VkClearValue{.depthStencil = {r, 0}} : VkClearValue{.color = {.float32 = {r, g, b, a}}};
    const ir::ImageShape shape{.is_array = image.layers > 1, .is_depth = is_depth, .is_multisampled = samples > 1};
    Image multisampled{.format = image.format, .width = image.width, .height = image.height, .layers = image.layers};
    multisampled.samples = samples;
    VkImageView view = samples == 1 ? batch_.add_image(image, shape, usage, "the target", &image.texels)
                                    : batch_.add_image(multisampled, shape, usage, "the target");
    return add_view(view, vulkan_format(image.format, is_depth), samples,
                    image.texels.empty() ? std::optional(clear) : std::nullopt);
}

VkAttachmentReference RenderPass::add_view(VkImageView view, VkFormat format, uint32_t samples,
                                           std::optional<VkClearValue> clear) {
    views_.push_back(view);
    clears_.push_back(clear.value_or(VkClearValue{}));
    attachments_.push_back({.format = format,
                            .samples = static_cast<VkSampleCountFlagBits>(samples),
                            .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                            .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                            .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    return {size32(attachments_) - 1, VK_IMAGE_LAYOUT_GENERAL};
}

void RenderPass::create() {
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .inputAttachmentCount = size32(inputs_),
                                       .pInputAttachments = inputs_.data(),
                                       .colorAttachmentCount = size32(colors_),
                                       .pColorAttachments = colors_.data(),
                                       .pResolveAttachments = state_.samples > 1 ? resolved_colors_.data() : nullptr,
                                       .pDepthStencilAttachment = depth_ ? &depth_reference_ : nullptr};
    const auto view_mask = static_cast<uint32_t>((uint64_t{1} << state_.views) - 1);
    const VkRenderPassMultiviewCreateInfo views{
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, .subpassCount = 1, .pViewMasks = &view_mask};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .pNext = state_.views != 0 ? &views : nullptr,
                                      .attachmentCount = size32(attachments_),
                                      .pAttachments = attachments_.data(),
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass};
    const Functions& vk = batch_.vk();
    handle_ = batch_.create(vk.CreateRenderPass, vk.DestroyRenderPass, info, "create a render pass");
}

void RenderPass::begin() {
    const Functions& vk = batch_.vk();
    const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .renderPass = handle_,
                                              .attachmentCount = size32(views_),
                                              .pAttachments = views_.data(),
                                              .width = state_.width,
                                              .height = state_.height,
                                              .layers = state_.layers};
    const VkRenderPassBeginInfo begin{
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = handle_,
        .framebuffer = batch_.create(vk.CreateFramebuffer, vk.DestroyFramebuffer, framebuffer, "create a framebuffer"),
        .renderArea = {.extent = {state_.width, state_.height}},
        .clearValueCount = size32(clears_),
        .pClearValues = clears_.data()};
    vk.CmdBeginRenderPass(batch_.commands(), &begin, VK_SUBPASS_CONTENTS_INLINE);
}

void RenderPass::end() { batch_.vk().CmdEndRenderPass(batch_.commands()); }

Frame RenderPass::take_frame() {
    if (state_.samples > 1) depth_.reset();
    return {{std::make_move_iterator(targets_.begin()), std::make_move_iterator(targets_.end())}, std::move(depth_)};
}

}  // namespace umber::vulkan
