#include "backends/vulkan/workgroups.h"

#include "backends/vulkan/cooperative_matrices.h"
#include "ir/support/format.h"
#include "ir/support/saturating.h"

namespace umber::vulkan {
namespace {

struct WorkgroupLimits {
    std::array<uint32_t, 3> size;
    std::array<uint32_t, 3> count;
    uint32_t invocations;
    uint32_t memory;
    uint64_t total = UINT64_MAX;
    uint64_t payload = 0;
    uint64_t memory_and_payload = UINT64_MAX;
};

WorkgroupLimits limits_of(const Device& device, ir::Stage stage) {
    if (stage == ir::Stage::Compute) {
        const VkPhysicalDeviceLimits& all = device.limits();
        return {std::to_array(all.maxComputeWorkGroupSize), std::to_array(all.maxComputeWorkGroupCount),
                all.maxComputeWorkGroupInvocations, all.maxComputeSharedMemorySize};
    }
    const auto all = device.properties<VkPhysicalDeviceMeshShaderPropertiesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
    if (stage == ir::Stage::Task) {
        return {std::to_array(all.maxTaskWorkGroupSize), std::to_array(all.maxTaskWorkGroupCount),
                all.maxTaskWorkGroupInvocations,         all.maxTaskSharedMemorySize,
                all.maxTaskWorkGroupTotalCount,          all.maxTaskPayloadSize,
                all.maxTaskPayloadAndSharedMemorySize};
    }
    return {std::to_array(all.maxMeshWorkGroupSize), std::to_array(all.maxMeshWorkGroupCount),
            all.maxMeshWorkGroupInvocations,         all.maxMeshSharedMemorySize,
            all.maxMeshWorkGroupTotalCount,          all.maxTaskPayloadSize,
            all.maxMeshPayloadAndSharedMemorySize};
}

uint64_t positive(const reflect::Formula& formula, const Resources& resources, std::string_view what) {
    const std::optional<uint64_t> value = reflect::evaluate(formula, resources.specializations);
    if (value && *value != 0) return *value;
    throw Error(Error::Kind::BadJob,
                format("these specialization constants make {} {}", what, value ? "zero" : "undefined"));
}

}  // namespace

void check_workgroups(const Device& device, const reflect::EntryPoint& entry, std::array<uint32_t, 3> groups,
                      const Resources& resources) {
    const WorkgroupLimits limits = limits_of(device, entry.stage);
    uint64_t invocations = 1, total = 1;
    for (size_t axis = 0; axis < 3; ++axis) {
        const uint64_t size = positive(entry.workgroup_size_formulas[axis], resources, "the workgroup size");
        device.require_within(size, limits.size[axis], format("invocations along a workgroup's {}", "xyz"[axis]));
        device.require_within(groups[axis], limits.count[axis], format("workgroups along {}", "xyz"[axis]));
        if (axis == 0) require_cooperative_matrices(device, entry, size);
        invocations *= size;
        total = saturating_product(total, std::max(groups[axis], 1U));
    }
    device.require_within(total, limits.total, "workgroups");
    device.require_within(invocations, limits.invocations, "invocations in a workgroup");

    uint64_t shared = 0;
    for (const reflect::WorkgroupMemory& variable : entry.workgroup_memory) {
        uint64_t bytes = variable.bytes;
        for (const reflect::Formula& length : variable.lengths) {
            bytes = saturating_product(bytes, positive(length, resources, "an array's length"));
        }
        shared += bytes;
    }
    device.require_within(shared, limits.memory, "bytes of workgroup memory");
    const uint64_t payload = entry.task_payload ? entry.types[*entry.task_payload].size : 0;
    device.require_within(payload, limits.payload, "bytes in a task payload");
    device.require_within(shared + payload, limits.memory_and_payload, "bytes of workgroup memory and task payload");
}

}  // namespace umber::vulkan
