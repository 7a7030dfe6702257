#include "frontend/standard_library.h"

#include "frontend/lower/instantiator.h"
#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::frontend {
namespace {

using sema::Def;

template <class... Slots>
void mark_done(Slots&... slots) {
    ((slots.progress = sema::Progress::Done), ...);
}

/// Works out what checking the definition had no need of. Whatever is left does not apply to its kind.
void complete(sema::Program& program, Def* def) {
    generics_of(program, def);
    predicates_of(program, def);
    type_of(program, def);
    if (def->field_syntax != nullptr) params_of(program, def);
    mark_done(def->trait, def->params, def->fields, def->body, def->discriminant);
    for (sema::Import* import : def->imports) import->is_final = true;
}

void throw_any_errors(const Diagnostics& diagnostics, const SourceMap& sources) {
    std::string report;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        const Location where = sources.locate(diagnostic.primary.span);
        if (where.file != nullptr) report += format("{}:{}:{}: ", where.file->path, where.line, where.column);
        report += diagnostic.message + "\n";
    }
    if (!report.empty()) throw InternalError(report);
}

}  // namespace

std::unique_ptr<StandardLibrary> check_standard_library(const ReadFile& read_file) {
    const Request request{.read_file = read_file};
    SourceMap sources;
    Diagnostics diagnostics;
    sema::Program program(nullptr, request, sources, diagnostics);
    ir::Module scratch;
    lower::Instantiator instantiator(program, scratch);
    program.evaluator = &instantiator;
    try {
        collect_standard_library(program);
        check_items(program);
    } catch (const sema::LimitExceeded& limit) {
        diagnostics.report(sema::kLimitExceeded, program.current_span, limit.message);
    }
    throw_any_errors(diagnostics, sources);

    enter_prelude(program);
    sort_candidates(program);
    for (size_t i = 0; i < program.defs.size(); ++i) complete(program, &program.defs[i]);
    throw_any_errors(diagnostics, sources);
    return std::unique_ptr<StandardLibrary>(
        new StandardLibrary{std::move(sources), static_cast<sema::Definitions&&>(program)});
}

SourceMap sources_extending(const StandardLibrary& library) { return SourceMap(&library.sources); }

}  // namespace umber::frontend
