#include "tools/lib/runner/draw.h"

#include <algorithm>

#include "backends/device/draw_plan.h"
#include "tools/lib/link.h"
#include "tools/lib/runner/mistakes.h"

namespace umber::runner {
namespace {

void add_attributes(const Mesh& mesh, const reflect::EntryPoint& entry, device::DrawJob& job) {
    const std::vector<std::string> names = names_of(entry.inputs);
    for (const auto& [name, bytes] : mesh.attributes) {
        if (std::find(names.begin(), names.end(), name) != names.end()) continue;
        refuse("there is no vertex input `{}`; `{}` has {}", name, entry.name, list_names(names));
    }
    for (const reflect::Varying& input : entry.inputs) {
        const reflect::Type& type = entry.types[input.type];
        const auto found = mesh.attributes.find(input.name);
        if (found == mesh.attributes.end()) refuse_missing(format("the vertex input `{}: {}`", input.name, type.name));
        if (found->second.size() / type.size < mesh.vertex_count) {
            refuse("the vertex input `{}: {}` needs {} bytes for {} vertices, but was given {}", input.name, type.name,
                   type.size * mesh.vertex_count, mesh.vertex_count, found->second.size());
        }
        job.attributes.emplace_back(found->second);
    }
}

void check_range(const Mesh& mesh, const DrawRange& range) {
    const bool is_indexed = !mesh.indices.empty();
    // Without inputs or indices, nothing is fetched, and a vertex is only its number.
    const uint64_t available = is_indexed                ? mesh.indices.size()
                               : mesh.attributes.empty() ? UINT32_MAX
                                                         : mesh.vertex_count;
    if (uint64_t{range.first} + range.count > available) {
        refuse("a range of {} from {} is past the mesh's {} {}", range.count, range.first, available,
               is_indexed ? "indices" : "vertices");
    }
    if (uint64_t{range.first_instance} + range.instances > UINT32_MAX) refuse("the instances' numbers exceed a `u32`");
    if (!is_indexed && range.base_vertex != 0) refuse("a base vertex is added to indices, and the mesh has none");
    if (!is_indexed) return;
    for (const uint32_t index : List<uint32_t>(mesh.indices).subspan(range.first, range.count)) {
        if (uint64_t{index} + range.base_vertex < mesh.vertex_count) continue;
        refuse("the index {} is past the mesh's {} vertices", uint64_t{index} + range.base_vertex, mesh.vertex_count);
    }
}

}  // namespace

device::DrawJob draw_job(const Draw& draw, std::vector<device::Shader> stages) {
    device::DrawJob job{
        .stages = std::move(stages), .state = draw.state, .groups = draw.groups, .background = &draw.background};
    const device::Shader* vertex = job.stage(ir::Stage::Vertex);
    if (vertex == nullptr) return job;

    device::fit_topology(job);
    const Mesh& mesh = draw.mesh;
    add_attributes(mesh, *vertex->entry, job);
    job.indices = mesh.indices;
    job.ranges = draw.ranges;
    if (job.ranges.empty()) {
        job.ranges.push_back({mesh.indices.empty() ? mesh.vertex_count : size32(mesh.indices), draw.instances});
    }
    for (const DrawRange& range : job.ranges) check_range(mesh, range);
    return job;
}

bool check_stages(const CompileResult& program, List<Selection> stages, RunResult& result) {
    std::vector<LinkedStage> linked;
    for (const Selection& stage : stages) linked.push_back({stage.output, stage.entry});
    CompileResult link = link_stages(linked, {.error_format = program.error_format, .color = program.color});
    if (link.ok()) return true;
    result.status = link.status;
    result.error = std::ranges::find_if(link.messages, &Message::is_error)->text;
    result.faults = std::move(link.messages);
    result.rendered = std::move(link.rendered);
    return false;
}

}  // namespace umber::runner
