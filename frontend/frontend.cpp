#include "frontend/frontend.h"

#include <set>
#include <tuple>

#include "frontend/lower/entry_points.h"
#include "frontend/lower/source_recorder.h"
#include "frontend/sema/attributes.h"
#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/options.h"
#include "frontend/steps.h"
#include "ir/source_interface.h"

namespace umber::frontend {
namespace {

void report_unused_definitions(sema::Program& program) {
    std::vector<std::string> options;
    for (size_t i = 0; i < program.request.definitions.size(); ++i) {
        if (program.used_definitions[i]) continue;
        for (size_t at = 0; at < program.def_count(); ++at) {
            if (is_definable(*program.def_at(at))) options.emplace_back(program.text(program.def_at(at)->name));
        }
        program
            .error(sema::kUnknownOption, {}, "`-D {}` names no `#[option]` or `#[spec]` constant",
                   program.request.definitions[i].name)
            .help(options.empty() ? "the program has none" : "the program has " + sema::quoted_list(options));
        options.clear();
    }
}

void note_test_inputs(sema::Program& program) {
    for (size_t i = 0; i < program.request.definitions.size(); ++i) {
        if (!program.used_definitions[i])
            program.tests.unused_definitions.push_back(program.request.definitions[i].name);
    }
    for (const sema::Def& def : program.defs) {
        const sema::ModuleSource* source = program.module_sources.find(def.id);
        if (source != nullptr && !source->file.empty() && def.parent != nullptr && def.is_within(program.root()))
            program.tests.module_files.push_back(source->file);
    }
}

/// Checks the program again with its tests, and says nothing of them. Empty if they have mistakes.
std::vector<sema::UnusedItem> unused_with_tests(const StandardLibrary& library, Request request, SourceMap& sources) {
    request.compiles_tests = true;
    Diagnostics unheard;
    Workspace workspace(&library.definitions, request, sources, unheard);
    workspace.attempt([&] {
        check_program(workspace.program);
        collect_snippets(workspace.program);
        check_items(workspace.program);
    });
    return unheard.has_errors() ? std::vector<sema::UnusedItem>() : find_unused_items(workspace.program);
}

/// Such a build need not look at what its entry point does not reach, and so cannot tell what is unused.
bool builds_one_entry(const Request& request) {
    return !request.entry.empty() && !request.check_everything && !request.compiles_tests && request.snippets.empty();
}

void lower_checked_program(const StandardLibrary& library, lower::Instantiator& instantiator,
                           lower::SourceRecorder* recorder) {
    sema::Program& program = instantiator.program();
    if (!program.request.snippets.empty()) {
        collect_snippets(program);
        check_items(program);
        check_recursion(program);
    }
    evaluate_constants(instantiator);
    lower_entry_points(instantiator, recorder);
    if (recorder != nullptr && !program.diagnostics.has_errors()) recorder->add_constants();
    if (program.request.check_everything) lower_unreached_functions(instantiator);
    // Lowering may have read further packages.
    check_items(program);
    if (program.request.compiles_tests) {
        note_test_inputs(program);
    } else {
        report_unused_definitions(program);
    }
    if (!program.diagnostics.has_errors() && !builds_one_entry(program.request)) report_unused_items(library, program);
    if (program.has_silent_failure && !program.diagnostics.has_errors())
        throw InternalError("lowering gave up without an error");
}

}  // namespace

/// What only a test uses is not unused, even where the tests are left out.
void report_unused_items(const StandardLibrary& library, sema::Program& program) {
    std::vector<sema::UnusedItem> unused = find_unused_items(program);
    if (!unused.empty() && program.tests.is_mentioned && !program.request.compiles_tests) {
        const auto key = [&](const sema::UnusedItem& item) {
            const Location at = program.sources.locate(item.span);
            return std::tuple(at.file != nullptr ? at.file->path : "", at.line, at.column, item.message);
        };
        std::set<decltype(key(unused.front()))> still_unused;
        for (const sema::UnusedItem& item : unused_with_tests(library, program.request, program.sources))
            still_unused.insert(key(item));
        std::erase_if(unused, [&](const sema::UnusedItem& item) { return !still_unused.contains(key(item)); });
    }
    for (sema::UnusedItem& item : unused)
        report_lint(program, item.lint, item.level, item.span, std::move(item.message));
}

void check_program(sema::Program& program) {
    collect_program(program);
    check_items(program);
    if (!program.checks_every_body) check_reached_functions(program);
    check_recursion(program);
}

void repeat(const Diagnostics& earlier, Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : earlier.all()) {
        diagnostics.report(diagnostic.code, diagnostic.primary.span, diagnostic.message) = diagnostic;
    }
}

ir::Module lower_program(const StandardLibrary& library, Workspace& workspace, const std::function<void()>& prepare,
                         ir::SourceInterface* source) {
    std::optional<lower::SourceRecorder> recorder;
    if (source != nullptr) recorder.emplace(workspace.instantiator, *source);
    const bool is_whole = workspace.attempt([&] {
        prepare();
        lower_checked_program(library, workspace.instantiator, recorder ? &*recorder : nullptr);
    });
    if (!is_whole) return {};
    workspace.instantiator.finish();
    return std::move(workspace.module);
}

ir::Module compile(const StandardLibrary& library, const Request& request, SourceMap& sources, Diagnostics& diagnostics,
                   Tests* tests, ir::SourceInterface* source) {
    const auto run = [&](bool checks_every_body, Diagnostics& sink) {
        Workspace workspace(&library.definitions, request, sources, sink);
        workspace.program.checks_every_body = checks_every_body;
        ir::Module module = lower_program(
            library, workspace, [&] { check_program(workspace.program); }, source);
        if (tests != nullptr) *tests = std::move(workspace.program.tests);
        return module;
    };
    if (builds_one_entry(request)) {
        const SourceMap unread = sources;
        Diagnostics found;
        ir::Module module = run(false, found);
        if (!found.has_errors()) {
            repeat(found, diagnostics);
            return module;
        }
        // Checking everything gives the errors that `umber check` gives, and none that came of skipping.
        sources = unread;
        if (source != nullptr) *source = {};
    }
    return run(true, diagnostics);
}

}  // namespace umber::frontend
