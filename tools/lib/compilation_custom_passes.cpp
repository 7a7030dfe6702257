// Runs the host's passes, and holds what they make to the rules that the source had to follow.
#include "passes/check/check_entry_points.h"
#include "passes/check/check_uniformity.h"
#include "tools/lib/codes.h"
#include "tools/lib/compilation.h"
#include "tools/lib/editor/ir_editor.h"

namespace umber {

bool Compilation::run_custom_passes(ir::Module& module, PassPoint point) {
    for (const CustomPass& pass : options_.custom_passes) {
        if (pass.point != point) continue;
        IrEditor editor(module, sources_, pipeline_.debug_places);
        bool has_changed = false;
        try {
            pass.run(editor);
            if (!editor.failure()) has_changed = editor.commit();
        } catch (const ir::Violation& violation) {
            editor.fail(violation);
        }
        if (const std::optional<ir::Violation>& failure = editor.failure()) {
            result_.status = editor.status();
            diagnostics_.report(codes::kCustomPassFailed, failure->span, "the pass `{}` failed: {}", pass.name,
                                failure->message);
            return false;
        }
        if (has_changed) check_after(pass, module);
        if (has_failed()) return false;
        finish_pass(pass.name);
        keep_stage(pass.name, module);
    }
    return true;
}

void Compilation::check_after(const CustomPass& pass, const ir::Module& module) {
    Diagnostics found;
    if (passes::check_entry_points(module, found)) passes::check_uniformity(module, found);
    if (!found.has_errors() && options_.target != Target::Ir) spirv::check_target(module, found);
    if (checks() == Checks::Debug && !report_table_) {
        passes::check_report_binding(module, options_.report_binding, found);
    }
    // The source's warnings have been given.
    for (Diagnostic error : found.all()) {
        if (error.severity != Severity::Error) continue;
        if (debug_places_) {
            error.primary.span = debug_places_->source_span(error.primary.span);
            for (auto* labels : {&error.secondary, &error.chain}) {
                for (Diagnostic::Label& label : *labels) label.span = debug_places_->source_span(label.span);
            }
        }
        error.note(format("this is in the code as the pass `{}` left it", pass.name));
        Diagnostic& reported = diagnostics_.report(error.code, error.primary.span, error.message);
        reported = std::move(error);
    }
    const std::optional<cross::Language> language = language_of(options_.target);
    if (language && !found.has_errors()) check_text_target(module, *language);
}

}  // namespace umber
