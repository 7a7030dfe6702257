// `Launcher::draw`: one render pass into targets that are read back.
#include "backends/vulkan/bindings.h"
#include "backends/vulkan/graphics_pipeline.h"
#include "backends/vulkan/primitive_limits.h"
#include "backends/vulkan/vertex_feed.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

void check_varyings(const Device& device, const DrawJob& job) {
    const VkPhysicalDeviceLimits& limits = device.limits();
    // The position takes the components of one location.
    const uint32_t most = std::min(limits.maxVertexOutputComponents - 4, limits.maxFragmentInputComponents) / 4;
    for (const Shader& shader : job.stages) {
        if (shader.entry->stage == ir::Stage::Fragment) continue;
        for (const ir::StagePort& output : shader.entry->signature.outputs) {
            if (output.builtin != ir::Builtin::None) continue;
            device.require_within(output.location + output.locations, most,
                                  format("locations for varyings up to `{}`", output.name));
        }
    }
}

void check_distances(const Device& device, const reflect::EntryPoint& entry) {
    const auto count = [&](ir::Builtin builtin) {
        const ir::StagePort* port = ir::find_port(entry.signature.outputs, builtin);
        return port != nullptr ? port->locations : 0;
    };
    const uint32_t clipping = count(ir::Builtin::ClipDistance), culling = count(ir::Builtin::CullDistance);
    const VkPhysicalDeviceLimits& limits = device.limits();
    device.require_within(clipping, limits.maxClipDistances, "clip distances");
    device.require_within(culling, limits.maxCullDistances, "cull distances");
    device.require_within(clipping + culling, limits.maxCombinedClipAndCullDistances, "clip and cull distances");
}

void record_mesh_tasks(const Batch& batch, std::array<uint32_t, 3> groups) {
    const auto draw =
        reinterpret_cast<PFN_vkCmdDrawMeshTasksEXT>(batch.device().find_function("vkCmdDrawMeshTasksEXT"));
    if (draw == nullptr) batch.device().lacks("`vkCmdDrawMeshTasksEXT`");
    draw(batch.commands(), groups[0], groups[1], groups[2]);
}

}  // namespace

Frame Launcher::draw(const DrawJob& job, Resources& resources) {
    if (!device_->can_draw()) device_->lacks("a graphics queue");
    device::check_draw(job);
    for (const Shader& shader : job.stages) {
        device_->require_support(shader);
        check_distances(*device_, *shader.entry);
    }
    check_varyings(*device_, job);
    check_primitive_limits(*device_, job, resources);

    Batch batch(*device_);
    const VertexFeed vertices(batch, job, *job.stages.front().entry);
    VkPipelineLayout layout = bind_resources(batch, VK_PIPELINE_BIND_POINT_GRAPHICS, resources);
    RenderPass pass(batch, job);
    const Specializations specializations(resources.specializations);
    VkPipeline pipeline =
        create_graphics_pipeline(batch, job, {layout, pass, vertices.input_state(), specializations.info()});
    batch.barrier();
    pass.begin();
    batch.vk().CmdBindPipeline(batch.commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    job.stage(ir::Stage::Mesh) != nullptr ? record_mesh_tasks(batch, job.groups) : vertices.record_draws();
    pass.end();
    batch.finish();
    return pass.take_frame();
}

}  // namespace umber::vulkan
