// `Launcher::draw`: one render pass into targets that are read back.
#include <deque>

#include "backends/device/check_job.h"
#include "backends/vulkan/bindings.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

using device::Slot;

/// Throws if the slots reach past `location_count`.
std::vector<Slot> slots_of(const Device& device, const reflect::EntryPoint& entry, List<reflect::Varying> varyings,
                           uint32_t location_count, std::string_view what) {
    return device::slots_of(entry, varyings, [&](uint64_t locations, const std::string& name) {
        device.require_within(locations, location_count, format("locations for {} up to `{}`", what, name));
    });
}

void check_varyings(const Device& device, const reflect::EntryPoint& vertex, const reflect::EntryPoint& fragment) {
    const VkPhysicalDeviceLimits& limits = device.limits();
    // The position takes the components of one location.
    const uint32_t locations = std::min(limits.maxVertexOutputComponents - 4, limits.maxFragmentInputComponents) / 4;
    const std::vector<Slot> outputs = slots_of(device, vertex, vertex.outputs, locations, "varyings");
    const std::vector<Slot> inputs = slots_of(device, fragment, fragment.inputs, locations, "varyings");
    device::match_stages(vertex, outputs, fragment, inputs);
}

class Drawing {
public:
    Drawing(const Device& device, const DrawJob& job) : device_(device), vk_(device.vk()), job_(job), batch_(device) {}

    Frame draw(Resources& resources) {
        add_vertices();
        add_color_targets();
        if (job_.depth_test) add_target(ir::ImageFormat::R32f, true, {.depthStencil = {1, 0}});
        VkPipelineLayout layout = bind_resources(batch_, VK_PIPELINE_BIND_POINT_GRAPHICS, resources.bindings);
        VkRenderPass pass = create_render_pass();
        VkPipeline pipeline = create_pipeline(layout, pass, Specializations(resources.specializations));
        batch_.barrier();
        record(pass, pipeline);
        batch_.finish();

        Frame frame;
        if (job_.depth_test) {
            frame.depth = std::move(targets_.back());
            targets_.pop_back();
        }
        frame.targets.assign(std::make_move_iterator(targets_.begin()), std::make_move_iterator(targets_.end()));
        return frame;
    }

private:
    /// Each input has a buffer of its own.
    void add_vertices() {
        const reflect::EntryPoint& entry = *job_.vertex.entry;
        const VkPhysicalDeviceLimits& limits = device_.limits();
        device_.require_within(entry.inputs.size(), limits.maxVertexInputBindings, "vertex inputs");
        for (const Slot& slot : slots_of(device_, entry, entry.inputs, limits.maxVertexInputAttributes, "inputs")) {
            const VkFormat format = vulkan_format(slot.channel, slot.channel_bytes, slot.lanes);
            if ((device_.format_properties(format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0) {
                device_.lacks(umber::format("a vertex format for `{}`", entry.inputs[slot.varying].name));
            }
            attributes_.push_back({slot.location, static_cast<uint32_t>(slot.varying), format, slot.offset});
        }
        for (uint32_t i = 0; i < entry.inputs.size(); ++i) {
            vertex_bindings_.push_back({i, static_cast<uint32_t>(entry.types[entry.inputs[i].type].size)});
            const List<uint8_t> bytes = job_.attributes[i];
            // Some drivers fetch a whole vec4 for a shorter vector.
            VkBuffer buffer = batch_.add_buffer(bytes, bytes.size() + 16, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
            const VkDeviceSize offset = 0;
            vk_.CmdBindVertexBuffers(batch_.commands(), i, 1, &buffer, &offset);
        }
        if (job_.indices.empty()) return;
        const List<uint8_t> bytes(reinterpret_cast<const uint8_t*>(job_.indices.data()), job_.indices.size_bytes());
        VkBuffer buffer = batch_.add_buffer(bytes, bytes.size(), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
        vk_.CmdBindIndexBuffer(batch_.commands(), buffer, 0, VK_INDEX_TYPE_UINT32);
    }

    void add_color_targets() {
        const reflect::EntryPoint& entry = *job_.fragment.entry;
        const VkPhysicalDeviceLimits& limits = device_.limits();
        device_.require_within(job_.width, limits.maxFramebufferWidth, "columns of the target");
        device_.require_within(job_.height, limits.maxFramebufferHeight, "rows of the target");
        const uint32_t most = std::min(limits.maxColorAttachments, limits.maxFragmentOutputAttachments);
        const bool has_masks = device_.has_feature("independentBlend");
        for (const Slot& slot : slots_of(device_, entry, entry.outputs, most, "targets")) {
            if (slot.channel_bytes == 8) {
                device_.lacks(format("a target format for `{}`", entry.outputs[slot.varying].name));
            }
            if (slot.location >= colors_.size()) {
                colors_.resize(slot.location + 1, {VK_ATTACHMENT_UNUSED});
                blending_.resize(slot.location + 1, {.colorWriteMask = 15});
            }
            colors_[slot.location] = {size32(targets_), VK_IMAGE_LAYOUT_GENERAL};
            // Channels that the shader does not write keep the clear colour.
            if (has_masks) blending_[slot.location].colorWriteMask = (1U << slot.lanes) - 1;

            if (slot.channel == Channel::Float) {
                const auto [r, g, b, a] = job_.clear_color;
                add_target(job_.float_format, false, {.color = {.float32 = {r, g, b, a}}});
            } else {
                add_target(slot.channel == Channel::Signed ? ir::ImageFormat::Rgba32i : ir::ImageFormat::Rgba32ui,
                           false, {});
            }
        }
    }

    void add_target(ir::ImageFormat format, bool is_depth, VkClearValue clear) {
        Image& image = targets_.emplace_back(Image{.format = format, .width = job_.width, .height = job_.height});
        const VkImageUsageFlags usage =
            is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        views_.push_back(batch_.add_image(image, {.is_depth = is_depth}, usage, "the target", &image.texels));
        clears_.push_back(clear);
        attachments_.push_back({.format = vulkan_format(format, is_depth),
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    }

    VkRenderPass create_render_pass() {
        const VkAttachmentReference depth{size32(attachments_) - 1, VK_IMAGE_LAYOUT_GENERAL};
        const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                           .colorAttachmentCount = size32(colors_),
                                           .pColorAttachments = colors_.data(),
                                           .pDepthStencilAttachment = job_.depth_test ? &depth : nullptr};
        const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                          .attachmentCount = size32(attachments_),
                                          .pAttachments = attachments_.data(),
                                          .subpassCount = 1,
                                          .pSubpasses = &subpass};
        return batch_.create(vk_.CreateRenderPass, vk_.DestroyRenderPass, info, "create a render pass");
    }

    VkPipeline create_pipeline(VkPipelineLayout layout, VkRenderPass pass, const Specializations& specializations) {
        const std::array stages{batch_.add_stage(job_.vertex, specializations.info()),
                                batch_.add_stage(job_.fragment, specializations.info())};
        const VkPipelineVertexInputStateCreateInfo vertices{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = size32(vertex_bindings_),
            .pVertexBindingDescriptions = vertex_bindings_.data(),
            .vertexAttributeDescriptionCount = size32(attributes_),
            .pVertexAttributeDescriptions = attributes_.data()};
        const VkPipelineInputAssemblyStateCreateInfo assembly{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
        const VkViewport viewport{0, 0, static_cast<float>(job_.width), static_cast<float>(job_.height), 0, 1};
        const VkRect2D scissor{.extent = {job_.width, job_.height}};
        const VkPipelineViewportStateCreateInfo viewports{
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
        const VkPipelineRasterizationStateCreateInfo rasterization{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .cullMode = VK_CULL_MODE_NONE,
            .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
            .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo samples{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
        const VkPipelineDepthStencilStateCreateInfo depth{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = VK_TRUE,
            .depthWriteEnable = VK_TRUE,
            .depthCompareOp = VK_COMPARE_OP_LESS};
        const VkPipelineColorBlendStateCreateInfo blending{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = size32(blending_),
            .pAttachments = blending_.data()};
        const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                .stageCount = size32(stages),
                                                .pStages = stages.data(),
                                                .pVertexInputState = &vertices,
                                                .pInputAssemblyState = &assembly,
                                                .pViewportState = &viewports,
                                                .pRasterizationState = &rasterization,
                                                .pMultisampleState = &samples,
                                                .pDepthStencilState = job_.depth_test ? &depth : nullptr,
                                                .pColorBlendState = &blending,
                                                .layout = layout,
                                                .renderPass = pass};
        VkPipeline pipeline = VK_NULL_HANDLE;
        check(vk_.CreateGraphicsPipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
              "compile the shaders");
        return batch_.own(pipeline, vk_.DestroyPipeline);
    }

    void record(VkRenderPass pass, VkPipeline pipeline) {
        const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                  .renderPass = pass,
                                                  .attachmentCount = size32(views_),
                                                  .pAttachments = views_.data(),
                                                  .width = job_.width,
                                                  .height = job_.height,
                                                  .layers = 1};
        const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                          .renderPass = pass,
                                          .framebuffer = batch_.create(vk_.CreateFramebuffer, vk_.DestroyFramebuffer,
                                                                       framebuffer, "create a framebuffer"),
                                          .renderArea = {.extent = {job_.width, job_.height}},
                                          .clearValueCount = size32(clears_),
                                          .pClearValues = clears_.data()};
        VkCommandBuffer commands = batch_.commands();
        vk_.CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        vk_.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        if (job_.indices.empty()) {
            vk_.CmdDraw(commands, job_.vertex_count, job_.instances, 0, 0);
        } else {
            vk_.CmdDrawIndexed(commands, size32(job_.indices), job_.instances, 0, 0, 0);
        }
        vk_.CmdEndRenderPass(commands);
    }

    const Device& device_;
    const Functions& vk_;
    const DrawJob& job_;
    Batch batch_;
    std::vector<VkVertexInputBindingDescription> vertex_bindings_;
    std::vector<VkVertexInputAttributeDescription> attributes_;
    // By location.
    std::vector<VkAttachmentReference> colors_;
    std::vector<VkPipelineColorBlendAttachmentState> blending_;
    // By attachment, with the depth last. The batch holds on to each target's address.
    std::deque<Image> targets_;
    std::vector<VkAttachmentDescription> attachments_;
    std::vector<VkImageView> views_;
    std::vector<VkClearValue> clears_;
};

}  // namespace

Frame Launcher::draw(const DrawJob& job, Resources& resources) {
    if (!device_->can_draw()) device_->lacks("a graphics queue");
    device::check_target(job);
    device_->require_support(job.fragment);
    device_->require_support(job.vertex);
    check_varyings(*device_, *job.vertex.entry, *job.fragment.entry);
    return Drawing(*device_, job).draw(resources);
}

}  // namespace umber::vulkan
