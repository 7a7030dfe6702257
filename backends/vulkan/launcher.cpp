#include "backends/vulkan/launcher.h"

#include "backends/vulkan/bindings.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

/// Saturates far above any device's limit.
uint64_t multiply(uint64_t total, uint64_t factor) { return std::min(total, (uint64_t{1} << 48) / factor) * factor; }

uint64_t positive(const reflect::Formula& formula, const Resources& resources, std::string_view what) {
    const std::optional<uint64_t> value = reflect::evaluate(formula, resources.specializations);
    if (value && *value != 0) return *value;
    throw Error(Error::Kind::BadJob,
                format("these specialization constants make {} {}", what, value ? "zero" : "undefined"));
}

void check_workgroups(const Device& device, const reflect::EntryPoint& entry, std::array<uint32_t, 3> groups,
                      const Resources& resources) {
    const VkPhysicalDeviceLimits& limits = device.limits();
    uint64_t invocations = 1;
    for (size_t axis = 0; axis < 3; ++axis) {
        const uint64_t size = positive(entry.workgroup_size_formulas[axis], resources, "the workgroup size");
        device.require_within(size, limits.maxComputeWorkGroupSize[axis],
                              format("invocations along a workgroup's {}", "xyz"[axis]));
        device.require_within(groups[axis], limits.maxComputeWorkGroupCount[axis],
                              format("workgroups along {}", "xyz"[axis]));
        invocations *= size;
    }
    device.require_within(invocations, limits.maxComputeWorkGroupInvocations, "invocations in a workgroup");

    uint64_t shared = 0;
    for (const reflect::WorkgroupMemory& variable : entry.workgroup_memory) {
        uint64_t bytes = variable.bytes;
        for (const reflect::Formula& length : variable.lengths) {
            bytes = multiply(bytes, positive(length, resources, "an array's length"));
        }
        shared += bytes;
    }
    device.require_within(shared, limits.maxComputeSharedMemorySize, "bytes of workgroup memory");
}

}  // namespace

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
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = batch.add_stage(shader, specializations.info()),
        .layout = bind_resources(batch, VK_PIPELINE_BIND_POINT_COMPUTE, resources.bindings)};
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
