#include "tests/conformance/draws.h"

#include <functional>

#include "ir/support/format.h"
#include "tests/conformance/arguments.h"
#include "tests/harness/case_files.h"
#include "tools/lib/runner/draw_flags.h"

namespace umber::conformance {

bool apply_draw_flag(const std::vector<std::string>& words, size_t& at, Draw& draw) {
    for (const runner::DrawFlag& flag : runner::draw_flags()) {
        if (words[at] != flag.name) continue;
        const bool has_value = *flag.value_name != '\0' && at + 1 < words.size();
        const std::string expected = flag.apply(has_value ? words[++at] : "", draw);
        if (!expected.empty()) throw harness::Failure(format("`{}` takes {}", flag.name, expected));
        return true;
    }
    return false;
}

RunResult draw(Runner& runner, const CompileResult& program, const Run& run) {
    Draw job = run.draw;
    job.arguments = complete_arguments(program, run);
    std::vector<reflect::Varying> outputs;
    for (const Selection& stage : select_stages(program, job)) {
        const reflect::EntryPoint* entry = stage.entry;
        if (entry == nullptr) throw harness::Failure(stage.error);
        if (entry->stage == ir::Stage::Fragment) outputs = entry->outputs;
        if (entry->stage != ir::Stage::Vertex) continue;
        for (const reflect::Varying& input : entry->inputs) {
            job.mesh.attributes.insert(job.arguments.buffers.extract(input.name));
        }
    }
    std::erase_if(outputs, std::mem_fn(&reflect::Varying::is_second_source));
    RunResult result = runner.draw(program, job);
    for (size_t i = 0; i < result.targets.size() && i < outputs.size(); ++i) {
        result.images[format("color{}", outputs[i].location)] = result.targets[i];
    }
    if (result.depth) result.images["depth"] = *result.depth;
    return result;
}

}  // namespace umber::conformance
