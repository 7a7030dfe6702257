#include "frontend/frontend.h"

#include "frontend/lower/entry_points.h"
#include "frontend/sema/attributes.h"
#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/standard_library.h"

namespace umber::frontend {
namespace {

void report_unused_definitions(sema::Program& program) {
    std::vector<std::string> options;
    for (size_t i = 0; i < program.request.definitions.size(); ++i) {
        if (program.used_definitions[i]) continue;
        for (const sema::Def& def : program.defs) {
            const bool is_option = sema::find_attribute(def.attributes, sym::kOption) != nullptr ||
                                   sema::find_attribute(def.attributes, sym::kSpec) != nullptr;
            if (is_option) options.emplace_back(program.text(def.name));
        }
        program
            .error(sema::kUnknownOption, {}, "`-D {}` names no `#[option]` or `#[spec]` constant",
                   program.request.definitions[i].name)
            .help(options.empty() ? "the program has none" : "the program has " + sema::quoted_list(options));
        options.clear();
    }
}

void compile_program(sema::Program& program, lower::Instantiator& instantiator) {
    collect_program(program);
    check_items(program);
    check_recursion(program);
    evaluate_constants(instantiator);
    lower_entry_points(instantiator);
    if (program.request.check_everything) lower_unreached_functions(instantiator);
    // Lowering may have read further packages.
    check_items(program);
    report_unused_definitions(program);
    if (!program.diagnostics.has_errors()) report_unused_items(program);
    if (program.has_silent_failure && !program.diagnostics.has_errors())
        throw InternalError("lowering gave up without an error");
}

}  // namespace

ir::Module compile(const StandardLibrary& library, const Request& request, SourceMap& sources,
                   Diagnostics& diagnostics) {
    ir::Module module;
    sema::Program program(&library.definitions, request, sources, diagnostics);
    lower::Instantiator instantiator(program, module);
    program.evaluator = &instantiator;
    try {
        compile_program(program, instantiator);
    } catch (const sema::LimitExceeded& limit) {
        diagnostics.report(sema::kLimitExceeded, program.current_span, limit.message);
        return {};
    }
    instantiator.finish();
    return module;
}

}  // namespace umber::frontend
