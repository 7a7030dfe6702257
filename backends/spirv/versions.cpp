#include "backends/spirv/versions.h"

#include "backends/spirv/codes.h"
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

}  // namespace

TargetEnvironment least_environment(Feature feature) {
    const FeatureInfo& row = info(feature);
    if (row.vulkan_extension.empty() && row.core_in != TargetEnvironment::Never) return row.core_in;
    for (const auto& [extension, version] : kExtensionVersions) {
        if (extension == row.vulkan_extension) return version;
    }
    return TargetEnvironment::Vulkan1_0;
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
