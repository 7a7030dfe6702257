// `umber trace`.
#include <algorithm>

#include "tools/cli/commands.h"
#include "tools/cli/flag_values.h"
#include "tools/cli/job.h"

namespace umber::cli {
namespace {

std::vector<const reflect::EntryPoint*> ray_tracing_entries(const CompileResult& program) {
    std::vector<const reflect::EntryPoint*> entries;
    for (const Output& output : program.outputs) {
        for (const reflect::EntryPoint& entry : output.entry_points) {
            if (ir::stages::kRayTracing.contains(entry.stage)) entries.push_back(&entry);
        }
    }
    return entries;
}

}  // namespace

void trace(Session& session, const Invocation& invocation) {
    std::string source;
    std::string entry;
    std::string size = "512x512";
    Job job(session);
    const Flags flags{{"file", "FILE", "The source file", &source},
                      {"--entry", "NAME", "The ray generation shader, if there are several", &entry},
                      {"--size", "W[xH[xD]]", "How many times it runs; by default 512x512", &size}};
    if (!job.parse(invocation, flags)) return;
    const std::vector<uint32_t> counts = parse_numbers(size, 'x');
    if (counts.empty() || counts.size() > 3) {
        throw bad_value("--size", size, "one to three numbers, as in `1280x720`");
    }

    const CompileResult program = session.compile(source);
    if (!program.ok()) return;
    job.size_pictures(counts);
    Arguments arguments = job.load(ray_tracing_entries(program));
    Trace launch = job.pipeline();
    if (!entry.empty() || launch.generation.shaders.empty()) {
        launch.generation.shaders = {require_entry(select_entry(program, ir::Stage::RayGeneration, entry)).name};
    }
    std::ranges::copy(counts, launch.size.begin());
    launch.arguments = std::move(arguments);
    job.save(job.run([&](Runner& runner) { return runner.trace(program, launch); }));
    session.outputs.commit();
}

}  // namespace umber::cli
