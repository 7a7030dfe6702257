#pragma once

#include "backends/vulkan/render_pass.h"

namespace umber::vulkan {

struct PipelineParts {
    VkPipelineLayout layout;
    const RenderPass& pass;
    VkPipelineVertexInputStateCreateInfo vertex_input;
    const VkSpecializationInfo& specializations;
};

/// Compiles the job's stages with its fixed-function state. Throws if that needs something that the device lacks.
VkPipeline create_graphics_pipeline(Batch& batch, const DrawJob& job, const PipelineParts& parts);

}  // namespace umber::vulkan
