#include "tests/conformance/launch.h"

#include "tests/conformance/arguments.h"
#include "tests/conformance/draws.h"
#include "tests/harness/case_files.h"

namespace umber::conformance {
namespace {

using harness::Failure;

RunResult dispatch(Runner& runner, const CompileResult& program, const Run& run) {
    if (run.kind == Run::Kind::Trace) {
        Trace job = run.trace;
        job.arguments = complete_arguments(program, run);
        return runner.trace(program, job);
    }
    Dispatch job = run.dispatch;
    job.arguments = complete_arguments(program, run);
    return runner.dispatch(program, job);
}

}  // namespace

RunResult launch(Runner& runner, const CompileResult& program, const Run& run) {
    RunResult result = run.kind == Run::Kind::Draw ? draw(runner, program, run) : dispatch(runner, program, run);
    if (result.status == Status::Unsupported) throw Unsupported(result.error);
    if (!result.ok() && result.faults.empty()) throw Failure("it does not run: " + result.error);
    if (!result.validation_messages.empty()) throw Failure("the layers say: " + result.validation_messages.front());
    return result;
}

}  // namespace umber::conformance
