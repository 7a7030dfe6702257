// The two halves of `compile`, which a `CheckedModule` takes apart.
#pragma once

#include "frontend/lower/instantiator.h"
#include "frontend/standard_library.h"

namespace umber::frontend {

/// A program with the instantiator that evaluates its constants, and the module that this fills.
struct Workspace {
    template <class... Arguments>
    explicit Workspace(Arguments&&... arguments)
        : program(std::forward<Arguments>(arguments)...), instantiator(program, module) {
        program.evaluator = &instantiator;
    }

    /// Calls `step`, and reports a limit that it exceeds. Returns whether it got to its end.
    template <class Step>
    bool attempt(Step step) {
        try {
            step();
            return true;
        } catch (const sema::LimitExceeded& limit) {
            program.diagnostics.report(sema::kLimitExceeded, program.current_span, limit.message);
            return false;
        }
    }

    ir::Module module;
    sema::Program program;
    lower::Instantiator instantiator;
};

/// What does not depend on the entry point, the snippets or how code is lowered.
void check_program(sema::Program& program);
/// The rest, after `prepare`, which runs within the limits' protection too.
ir::Module lower_program(const StandardLibrary& library, Workspace& workspace, const std::function<void()>& prepare,
                         ir::SourceInterface* source);

/// Reports again what was reported elsewhere.
void repeat(const Diagnostics& earlier, Diagnostics& diagnostics);

void report_unused_items(const StandardLibrary& library, sema::Program& program);

}  // namespace umber::frontend
