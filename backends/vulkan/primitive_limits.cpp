#include "backends/vulkan/primitive_limits.h"

#include "backends/vulkan/workgroups.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

/// Every location counts as four components, and so does the position.
uint64_t components(List<ir::StagePort> ports, ir::Rate rate) {
    uint64_t total = 0;
    for (const ir::StagePort& port : ports) {
        if (port.rate != rate) continue;
        if (port.builtin == ir::Builtin::None) total += uint64_t{4} * port.locations;
        if (ir::is_per_vertex(port.builtin)) total += port.builtin == ir::Builtin::Position ? 4 : port.locations;
    }
    return total;
}

void check_control(const Device& device, const ir::StageSignature& stage) {
    const VkPhysicalDeviceLimits& limits = device.limits();
    const ir::PrimitiveModes& modes = stage.primitives;
    device.require_within(std::max(modes.input_vertices, modes.output_vertices), limits.maxTessellationPatchSize,
                          "vertices in a patch");
    const uint64_t vertex = components(stage.outputs, ir::Rate::Vertex);
    const uint64_t patch = components(stage.outputs, ir::Rate::Patch);
    device.require_within(vertex, limits.maxTessellationControlPerVertexOutputComponents,
                          "components in a patch's vertex");
    device.require_within(patch, limits.maxTessellationControlPerPatchOutputComponents, "components of a patch's data");
    device.require_within(vertex * modes.output_vertices + patch, limits.maxTessellationControlTotalOutputComponents,
                          "components in a patch");
}

void check_geometry(const Device& device, const ir::StageSignature& stage) {
    const VkPhysicalDeviceLimits& limits = device.limits();
    const ir::PrimitiveModes& modes = stage.primitives;
    device.require_within(modes.invocations, limits.maxGeometryShaderInvocations, "invocations of a geometry shader");
    device.require_within(modes.output_vertices, limits.maxGeometryOutputVertices, "vertices in a stream");
    device.require_within(components(stage.inputs, ir::Rate::Vertex), limits.maxGeometryInputComponents,
                          "components in a geometry shader's input vertex");
    device.require_within(components(stage.outputs, ir::Rate::Vertex) * modes.output_vertices,
                          limits.maxGeometryTotalOutputComponents, "components in a stream");
}

void check_mesh(const Device& device, const reflect::EntryPoint& entry, const DrawJob& job) {
    const auto limits = device.properties<VkPhysicalDeviceMeshShaderPropertiesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
    device.require_within(entry.primitives.output_vertices, limits.maxMeshOutputVertices, "vertices in a mesh");
    device.require_within(entry.primitives.output_primitives, limits.maxMeshOutputPrimitives, "primitives in a mesh");
    const List<ir::StagePort> outputs = entry.signature.outputs;
    const uint64_t vertex = components(outputs, ir::Rate::Vertex), primitive = components(outputs, ir::Rate::Primitive);
    device.require_within(vertex + primitive, limits.maxMeshOutputComponents,
                          "components in a mesh's vertex and primitive");
    device.require_within(
        4 * (vertex * entry.primitives.output_vertices + primitive * entry.primitives.output_primitives),
        limits.maxMeshOutputMemorySize, "bytes in a mesh");
    if (job.state.views == 0) return;
    device.require_feature("multiviewMeshShader", "a mesh shader with several views");
    device.require_within(job.state.views, limits.maxMeshMultiviewViewCount, "views of a mesh shader");
}

}  // namespace

void check_primitive_limits(const Device& device, const DrawJob& job, const Resources& resources) {
    for (const Shader& shader : job.stages) {
        const reflect::EntryPoint& entry = *shader.entry;
        // After a task shader, the number of workgroups is that shader's business.
        if (ir::has_workgroups(entry.stage))
            check_workgroups(device, entry, &shader == &job.stages.front() ? job.groups : std::array{1U, 1U, 1U},
                             resources);
        if (entry.stage == ir::Stage::Mesh) check_mesh(device, entry, job);
        if (entry.stage == ir::Stage::TessControl) check_control(device, entry.signature);
        if (entry.stage == ir::Stage::Geometry) check_geometry(device, entry.signature);
        if (job.state.views != 0 && ir::stages::kReadsVertices.contains(entry.stage)) {
            device.require_feature(
                entry.stage == ir::Stage::Geometry ? "multiviewGeometryShader" : "multiviewTessellationShader",
                format("{} with several views", ir::describe(entry.stage)));
        }
    }
}

}  // namespace umber::vulkan
