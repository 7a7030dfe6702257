#include "backends/vulkan/graphics_pipeline.h"

namespace umber::vulkan {
namespace {

class ViewportState {
public:
    ViewportState(const Device& device, const DrawState& state) {
        if (state.viewports.size() > 1) device.require_feature("multiViewport", "a draw with several viewports");
        device.require_within(state.viewports.size(), device.limits().maxViewports, "viewports");
        for (const auto& [x, y, width, height] : state.viewports_or_whole()) {
            viewports_.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(width),
                                  static_cast<float>(height), 0, 1});
            scissors_.push_back({{static_cast<int32_t>(x), static_cast<int32_t>(y)}, {width, height}});
        }
    }

    VkPipelineViewportStateCreateInfo info() const {
        return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = size32(viewports_),
                .pViewports = viewports_.data(),
                .scissorCount = size32(scissors_),
                .pScissors = scissors_.data()};
    }

private:
    std::vector<VkViewport> viewports_;
    std::vector<VkRect2D> scissors_;
};

VkPipelineRasterizationStateCreateInfo rasterization_state(const Device& device, const DrawState& state) {
    if (state.is_wireframe) device.require_feature("fillModeNonSolid", "a wireframe");
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .polygonMode = state.is_wireframe ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL,
            .cullMode = static_cast<VkCullModeFlags>(state.culling),
            .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
            .lineWidth = 1};
}

VkPipelineDepthStencilStateCreateInfo depth_state(const DrawState& state) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = state.depth_test ? VK_TRUE : VK_FALSE,
            .depthWriteEnable = state.writes_depth ? VK_TRUE : VK_FALSE,
            .depthCompareOp = static_cast<VkCompareOp>(state.depth_test.value_or(Comparison::Always))};
}

/// None for a fragment in each pixel, which needs no extension.
std::optional<VkPipelineFragmentShadingRateStateCreateInfoKHR> shading_rate_state(const Device& device,
                                                                                  const DrawJob& job) {
    const auto [width, height] = job.state.shading_rate;
    const bool is_chosen_by_shader = std::ranges::any_of(job.stages, [](const Shader& shader) {
        return shader.entry->signature.writes(ir::Builtin::PrimitiveShadingRate);
    });
    if (width * height == 1 && !is_chosen_by_shader) return std::nullopt;
    if (width * height != 1) device.require_feature("pipelineFragmentShadingRate", "a shading rate");
    return VkPipelineFragmentShadingRateStateCreateInfoKHR{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR,
        .fragmentSize = {width, height},
        .combinerOps = {is_chosen_by_shader ? VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR
                                            : VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR,
                        VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR}};
}

}  // namespace

VkPipeline create_graphics_pipeline(Batch& batch, const DrawJob& job, const PipelineParts& parts) {
    const Device& device = batch.device();
    const DrawState& state = job.state;
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    stages.reserve(job.stages.size());
    for (const Shader& shader : job.stages) stages.push_back(batch.add_stage(shader, parts.specializations));

    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = static_cast<VkPrimitiveTopology>(state.topology)};
    const VkPipelineTessellationStateCreateInfo tessellation{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = state.patch_size};
    const ViewportState viewport_state(device, state);
    const VkPipelineViewportStateCreateInfo viewports = viewport_state.info();
    const VkPipelineRasterizationStateCreateInfo rasterization = rasterization_state(device, state);
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(state.samples)};
    const VkPipelineDepthStencilStateCreateInfo depth = depth_state(state);
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = size32(parts.pass.blending()),
        .pAttachments = parts.pass.blending().data()};
    const auto shading_rate = shading_rate_state(device, job);
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = shading_rate ? &*shading_rate : nullptr,
        .stageCount = size32(stages),
        .pStages = stages.data(),
        .pVertexInputState = &parts.vertex_input,
        .pInputAssemblyState = &assembly,
        .pTessellationState = state.topology == Topology::Patches ? &tessellation : nullptr,
        .pViewportState = &viewports,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blending,
        .layout = parts.layout,
        .renderPass = parts.pass.handle()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(batch.vk().CreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shaders");
    return batch.own(pipeline, batch.vk().DestroyPipeline);
}

}  // namespace umber::vulkan
