// `umber run`.
#include "tools/cli/commands.h"
#include "tools/cli/flag_values.h"
#include "tools/cli/foreign_kernel.h"
#include "tools/cli/job.h"

namespace umber::cli {

void run(Session& session, const Invocation& invocation) {
    std::string source;
    std::string groups = "1";
    Job job(session);
    const Flags flags{{"file", "FILE", "The source file, or a .spv from any compiler", &source},
                      {"--entry", "NAME", "The compute entry point, if there are several", &session.options.entry},
                      {"--groups", "X[,Y[,Z]]", "How many workgroups to run; by default one", &groups}};
    if (!job.parse(invocation, flags)) return;

    Dispatch dispatch;
    const std::vector<uint32_t> counts = parse_numbers(groups, ',');
    if (counts.empty() || counts.size() > 3) {
        throw bad_value("--groups", groups, "one to three numbers, as in `64,1,1`");
    }
    std::copy(counts.begin(), counts.end(), dispatch.groups.begin());

    const bool is_spirv = source.ends_with(".spv");
    const CompileResult program = is_spirv ? load_kernel(session, source, job.paths()) : session.compile(source);
    if (!program.ok()) return;
    // Building names a lone entry point `main`, whatever it was called.
    if (is_spirv && select_entry(program, ir::Stage::Compute, "").candidates > 1)
        dispatch.entry = session.options.entry;
    dispatch.arguments = job.load({&require_entry(select_entry(program, ir::Stage::Compute, dispatch.entry))});
    job.save(job.run([&](Runner& runner) { return runner.dispatch(program, dispatch); }));
    session.outputs.commit();
}

}  // namespace umber::cli
