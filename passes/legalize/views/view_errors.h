#pragma once

#include "ir/support/diagnostics.h"
#include "passes/legalize/views/targets.h"

namespace umber::passes::views {

/// An instance under analysis. In all frames but the last, `at` is the call that leads to the next.
struct Frame {
    InstanceId instance;
    ir::InstId at;
};

/// Words the errors of the analysis. Targets are those of the last frame.
class ViewErrors {
public:
    ViewErrors(const ir::Module& module, const Program& program, const std::vector<Frame>& stack,
               Diagnostics& diagnostics)
        : module_(module), program_(program), stack_(stack), diagnostics_(diagnostics) {}

    void chosen_at_run_time(Span span, Target first, Target second);
    void outlives_variable(Span span, Target target, bool is_returned);
    void overlaps(Span span, Target target);
    void too_much_work(Span span);

private:
    struct Origin {
        Span span;
        std::string text;  ///< Such as "`lights[_].color`".
    };

    Origin origin(Target target) const;
    Diagnostic& report(DiagnosticCode code, Span span, std::string message);

    const ir::Module& module_;
    const Program& program_;
    const std::vector<Frame>& stack_;
    Diagnostics& diagnostics_;
};

}  // namespace umber::passes::views
