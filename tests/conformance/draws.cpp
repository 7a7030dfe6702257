#include "tests/conformance/draws.h"

#include "ir/support/format.h"
#include "tests/conformance/arguments.h"

namespace umber::conformance {

RunResult draw(Runner& runner, const CompileResult& program, const Run& run) {
    Draw job = run.draw;
    job.arguments = complete_arguments(program, run);
    std::vector<reflect::Varying> outputs;
    for (const reflect::EntryPoint* entry : entry_points(program)) {
        const std::string& chosen = entry->stage == ir::Stage::Vertex ? job.vertex_entry : job.fragment_entry;
        if (!chosen.empty() && chosen != entry->name) continue;
        if (entry->stage == ir::Stage::Fragment) outputs = entry->outputs;
        if (entry->stage != ir::Stage::Vertex) continue;
        for (const reflect::Varying& input : entry->inputs) {
            job.mesh.attributes.insert(job.arguments.buffers.extract(input.name));
        }
    }
    RunResult result = runner.draw(program, job);
    for (size_t i = 0; i < result.targets.size() && i < outputs.size(); ++i) {
        result.images[format("color{}", outputs[i].location)] = result.targets[i];
    }
    if (result.depth) result.images["depth"] = *result.depth;
    return result;
}

}  // namespace umber::conformance
