#include "tools/lib/messages.h"

#include "ir/support/render_diagnostics.h"

namespace umber {
namespace {

Message to_message(const Diagnostic& diagnostic, const SourceMap& sources) {
    Message message{
        .is_error = diagnostic.severity == Severity::Error,
        .code = std::string(diagnostic.code.id),
        .text = diagnostic.message,
        .primary = Message::Label{place_of(reported_place(sources, diagnostic), sources), diagnostic.primary.text},
        .notes = diagnostic.notes,
        .helps = diagnostic.helps};
    for (const auto* labels : {&diagnostic.secondary, &diagnostic.chain}) {
        for (const auto& [span, text] : *labels) message.secondary.push_back({place_of(span, sources), text});
    }
    for (const auto& [text, span, replacement] : diagnostic.suggestions) {
        message.suggestions.push_back({text, place_of(span, sources), replacement});
    }
    return message;
}

}  // namespace

Place place_of(Span span, const SourceMap& sources) {
    span = sources.spelling(span);
    const Location begin = sources.locate(span);
    if (begin.file == nullptr) return {};
    const Location end = sources.locate({span.end, span.end});
    return {begin.file->path, begin.line, begin.column, end.line, end.column};
}

ReportSite locate(ReportSite site, const SourceMap& sources) {
    site.place =
        place_of(reported_place(sources, {.primary = Diagnostic::Label{site.span}, .chain = {{site.call}}}), sources);
    return site;
}

void add_message(Diagnostic diagnostic, const SourceMap& sources, const CompileOptions& options,
                 CompileResult& result) {
    if (options.warnings_as_errors && diagnostic.severity == Severity::Warning) {
        diagnostic.severity = Severity::Error;
        diagnostic.note("`-Werror` makes this warning an error");
    }
    result.messages.push_back(to_message(diagnostic, sources));
    switch (options.error_format) {
        case ErrorFormat::Human:
            if (!result.rendered.empty()) result.rendered += '\n';
            result.rendered += render_human(sources, diagnostic, options.color);
            break;
        case ErrorFormat::Short: result.rendered += render_short(sources, diagnostic, options.color); break;
        case ErrorFormat::Json:
            result.rendered += render_json(result.messages.back(), render_human(sources, diagnostic));
            break;
    }
}

}  // namespace umber
