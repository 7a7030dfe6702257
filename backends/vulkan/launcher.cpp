#include "backends/vulkan/launcher.h"

#include "backends/vulkan/bindings.h"
#include "backends/vulkan/workgroups.h"

namespace umber::vulkan {

Launcher::Launcher(bool validate) : device_(std::make_unique<vulkan::Device>(validate)) {}
Launcher::~Launcher() = default;

const std::string& Launcher::device_name() const { return device_->name(); }
std::vector<std::string> Launcher::take_messages() { return device_->take_messages(); }

void Launcher::dispatch(const Shader& shader, std::array<uint32_t, 3> groups, Resources& resources) {
    device_->require_support(shader);
    check_workgroups(*device_, *shader.entry, groups, resources);

    Batch batch(*device_);
    const Functions& vk = batch.vk();
    const Specializations specializations(resources.specializations);
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = batch.add_stage(shader, specializations.info()),
                                           .layout = bind_resources(batch, VK_PIPELINE_BIND_POINT_COMPUTE, resources)};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vk.CreateComputePipelines(device_->handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    batch.own(pipeline, vk.DestroyPipeline);

    batch.barrier();
    vk.CmdBindPipeline(batch.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    if (std::min({groups[0], groups[1], groups[2]}) != 0) {
        vk.CmdDispatch(batch.commands(), groups[0], groups[1], groups[2]);
    }
    batch.finish();
}

}  // namespace umber::vulkan
