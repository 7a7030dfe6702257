#include "frontend/sema/program.h"

namespace umber::sema {

Program::Program(const frontend::StandardLibrary& standard_library, const frontend::Request& the_request,
                 SourceMap& source_map, Diagnostics& sink)
    : library(standard_library.contents()),
      request(the_request),
      sources(source_map),
      diagnostics(sink),
      symbols(&library.symbols),
      syntax{sources, symbols, arena, diagnostics},
      macros(syntax),
      used_definitions(request.definitions.size()) {
    error_def = add_def(DefKind::Error, {}, nullptr);
}

Def* Program::add_def(DefKind kind, ast::Ident name, Def* parent) {
    Def& def = defs.emplace_back();
    def.kind = kind;
    def.id = size32(defs);
    def.name = name.name;
    def.span = name.span;
    def.parent = parent;
    def.is_library = parent != nullptr && parent->is_library;
    return &def;
}

std::string_view lang_method(Lang trait) {
    static constexpr std::string_view kMethods[] = {
#define UMBER_LANG(Name, method) method,
#include "frontend/sema/lang_items.def"
    };
    return kMethods[static_cast<size_t>(trait)];
}

DependencyGuard::DependencyGuard(Program& program, Span span) : program_(program) {
    if (span && !program.sources.is_in_library(span)) program.current_span = span;
    if (program.dependency_depth == kMaxDependencyDepth) {
        throw LimitExceeded{format("definitions depend on one another more than {} deep", kMaxDependencyDepth)};
    }
    ++program.dependency_depth;
}

void report_cycle(Program& program, const Def* def) {
    if (def->name) {
        program.error(kDefinitionCycle, def->span, "`{}` is defined in terms of itself", program.text(def->name));
    } else {
        program.error(kDefinitionCycle, def->span, "this is defined in terms of itself");
    }
}

}  // namespace umber::sema
