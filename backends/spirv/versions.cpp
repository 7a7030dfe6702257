#include "backends/spirv/versions.h"

#include <algorithm>

#include "backends/spirv/codes.h"
#include "backends/spirv/queries.h"
#include "backends/spirv/used_ops.h"
#include "ir/memory_order.h"
#include "passes/analysis/call_graph.h"

namespace umber::spirv {
namespace {

/// The extensions that build on a later Vulkan than 1.0, or on the SPIR-V that one brought.
constexpr std::pair<std::string_view, TargetEnvironment> kExtensionVersions[] = {
    {"VK_KHR_shader_subgroup_extended_types", TargetEnvironment::Vulkan1_1},
    {"VK_KHR_maintenance4", TargetEnvironment::Vulkan1_1},
    {"VK_KHR_buffer_device_address", TargetEnvironment::Vulkan1_1},
    {"VK_KHR_vulkan_memory_model", TargetEnvironment::Vulkan1_1},
    {"VK_EXT_mesh_shader", TargetEnvironment::Vulkan1_2},
    {"VK_KHR_ray_query", TargetEnvironment::Vulkan1_2},
    {"VK_KHR_ray_tracing_pipeline", TargetEnvironment::Vulkan1_2},
    {"VK_KHR_ray_tracing_maintenance1", TargetEnvironment::Vulkan1_2},
    // Only from SPIR-V 1.6 are subgroups full without the host asking for it.
    {"VK_KHR_cooperative_matrix", TargetEnvironment::Vulkan1_3},
};

/// Anything but a relaxed atomic for the whole device.
bool has_memory_orders(const ir::Module& module) {
    return std::ranges::any_of(module.functions, [](const ir::Function& function) {
        return std::ranges::any_of(function.body.insts, [](const ir::Inst& inst) {
            return ir::has_memory_order(inst.op) && inst.immediate != 0;
        });
    });
}

}  // namespace

TargetEnvironment least_environment(Feature feature) {
    const FeatureInfo& row = info(feature);
    if (row.vulkan_extension.empty() && row.core_in != TargetEnvironment::Never) return row.core_in;
    for (const auto& [extension, version] : kExtensionVersions) {
        if (extension == row.vulkan_extension) return version;
    }
    return TargetEnvironment::Vulkan1_0;
}

TargetEnvironment latest_environment_needed(const ir::Module& module) {
    TargetEnvironment latest = TargetEnvironment::Vulkan1_0;
    const auto need_if = [&](bool is_needed, Feature feature) {
        if (is_needed) latest = std::max(latest, least_environment(feature));
    };
    const UsedOps ops(module);
    need_if(ops.has_any(ir::OpShape::Subgroup), Feature::SubgroupBasic);
    need_if(ops.has_atomic_or_fence() && has_memory_orders(module), Feature::MemoryModel);
    need_if(ops.has_any(ir::OpShape::Ray) || has_type(module.types, ir::TypeKind::RayQuery), Feature::RayQuery);
    need_if(has_type(module.types, ir::TypeKind::CooperativeMatrix), Feature::CooperativeMatrix);
    for (const ir::EntryPoint& entry : module.entry_points) {
        need_if(entry.stage == ir::Stage::Task || entry.stage == ir::Stage::Mesh, Feature::MeshShader);
        need_if(ir::stages::kRayTracing.contains(entry.stage), Feature::RayTracing);
    }
    for (const ir::Global& global : module.globals) {
        need_if(global.space == ir::AddressSpace::Device, Feature::DeviceAddress);
        need_if(global.rate == ir::Rate::Primitive, Feature::MeshShader);
    }
    for (const ir::SpirvDeclaration& declaration : module.declarations)
        latest = std::max(latest, static_cast<TargetEnvironment>(declaration.least_vulkan));
    return latest;
}

std::string describe(Feature feature) {
    const FeatureInfo& row = info(feature);
    if (row.vulkan_name.starts_with("VK_SUBGROUP_") || row.vulkan_name.starts_with("subgroup ")) {
        return "a subgroup operation";
    }
    return row.vulkan_name.empty() ? format("the capability `{}`", row.capability)
                                   : format("the feature `{}`", row.vulkan_name);
}

void report(const Shortfall& shortfall, TargetEnvironment target, const ir::Module& module, Diagnostics& diagnostics) {
    const int needed = static_cast<int>(shortfall.needed);
    Diagnostic& error =
        diagnostics.report(kNeedsNewerVulkan, shortfall.span, "{} needs Vulkan 1.{}, but the target is `vulkan1.{}`",
                           shortfall.subject, needed, static_cast<int>(target));
    for (const passes::CallSite call : passes::calls_leading_to(module, shortfall.entry, shortfall.function)) {
        const ir::Body& body = module.functions[call.caller].body;
        const Symbol callee = module.functions[body[call.inst].callee()].name;
        error.via(body.spans[call.inst], format("in this call to `{}`", module.names.text(callee)));
    }
    error.help(
        format("use `--target-env vulkan1.{}`, or leave the flag out to get the version that is needed", needed));
}

}  // namespace umber::spirv
