#include "tools/lib/runner/faults.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "ir/support/render_diagnostics.h"
#include "tools/lib/messages.h"

namespace umber::runner {
namespace {

using Fault = interpreter::Report::Fault;

/// Labels a race's other access at the user's line that led to it, and gives that place.
Span label_other_access(const SourceMap& sources, Fault& fault) {
    const std::vector<Diagnostic::Label>& path = fault.other_access;
    const Span place = reported_place(sources, {.primary = path.front(), .chain = {path.begin() + 1, path.end()}});
    fault.diagnostic.label(place, path.front().text);
    for (auto call = path.begin() + 1; call != path.end(); ++call) {
        const Location location = sources.locate(call->span);
        if (location.file == nullptr || location.file->is_library || sources.spelling(call->span) == place) continue;
        fault.diagnostic.note(format("the other access is by way of the call at {}:{}:{}", location.file->path,
                                     location.line, location.column));
    }
    return place;
}

/// A closure passed to an iterator lies half a dozen calls deep in the library, and none of those helps.
void drop_library_calls(const SourceMap& sources, Diagnostic& diagnostic) {
    std::erase_if(diagnostic.chain, [&](const Diagnostic::Label& call) {
        return sources.is_in_library(reported_place(sources, {.primary = call}));
    });
}

uint32_t start_of_line(const SourceMap& sources, Span span) {
    const Location location = sources.locate(span);
    if (location.file == nullptr) return 0;
    const std::string_view line = SourceMap::line_text(*location.file, location.line);
    return location.file->first_offset + static_cast<uint32_t>(line.data() - location.file->text.data());
}

}  // namespace

void add_report(interpreter::Report report, const Output* origin, const CompileResult& program, RunResult& result) {
    const SourceMap no_sources;
    const SourceMap& sources = origin != nullptr && origin->sources ? *origin->sources : no_sources;
    result.steps += report.steps;
    for (auto& [text, invocation, span] : report.printed) {
        const Span place = reported_place(sources, {.primary = {span}});
        result.printed.push_back({std::move(text), std::move(invocation), place_of(place, sources)});
    }

    const CompileOptions style{.error_format = program.error_format, .color = program.color};
    CompileResult shown;
    std::set<std::tuple<std::string_view, uint32_t, uint32_t>> seen;
    for (Fault& fault : report.faults) {
        const Span place = reported_place(sources, fault.diagnostic);
        std::pair key{place.begin, place.end};
        if (!fault.other_access.empty()) {
            // By lines, because `bins[i] += 1` races in three ways that are one mistake.
            key = std::minmax(
                {start_of_line(sources, place), start_of_line(sources, label_other_access(sources, fault))});
        }
        if (!seen.emplace(fault.diagnostic.code.id, key.first, key.second).second) continue;
        drop_library_calls(sources, fault.diagnostic);
        add_message(std::move(fault.diagnostic), sources, style, shown);
    }
    if (shown.messages.empty()) return;
    result.status = Status::ProgramError;
    result.faults.insert(result.faults.end(), shown.messages.begin(), shown.messages.end());
    result.error = result.faults.front().text;
    result.rendered += shown.rendered;
}

}  // namespace umber::runner
