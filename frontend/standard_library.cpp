#include "frontend/standard_library.h"

#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/freeze.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/steps.h"

namespace umber::frontend {
namespace {

/// Only whether a function has a body is ever asked again, so the snapshot can do without the bodies' syntax.
void drop_body_syntax(sema::Program& program) {
    const ast::Expr* placeholder = program.arena.make(ast::Expr{{ast::ExprKind::Error, {}}, {}});
    for (const sema::Def& def : program.defs) {
        if (!def.is(sema::DefKind::Function)) continue;
        auto& syntax = const_cast<ast::FunctionItem&>(function_syntax(&def));
        if (syntax.body != nullptr) syntax.body = placeholder;
    }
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
    Workspace workspace(nullptr, request, sources, diagnostics);
    sema::Program& program = workspace.program;
    workspace.attempt([&] {
        collect_standard_library(program);
        check_items(program);
    });
    throw_any_errors(diagnostics, sources);

    enter_prelude(program);
    sort_candidates(program);
    freeze(program);
    drop_body_syntax(program);
    throw_any_errors(diagnostics, sources);
    return std::unique_ptr<StandardLibrary>(
        new StandardLibrary{std::move(sources), static_cast<sema::Definitions&&>(program)});
}

SourceMap sources_extending(const StandardLibrary& library) { return SourceMap(&library.sources); }

}  // namespace umber::frontend
