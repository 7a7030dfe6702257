#include "frontend/sema/program.h"

namespace umber::sema {

Definitions::Definitions(const Definitions* inherited, const Interner* known_symbols)
    : base(inherited),
      symbols(known_symbols != nullptr ? Interner(known_symbols) : Interner()),
      types(base != nullptr ? &base->types : nullptr) {
    if (base == nullptr) return;
    error_def = base->error_def;
    primitives = base->primitives;
    standard = base->standard;
    prelude = base->prelude;
    lang_items = base->lang_items;
    prelude_names = base->prelude_names;
    library_end = base->library_end;
    names.extend(base->names);
    imports.extend(base->imports);
    package_of_file.extend(base->package_of_file);
    field_indices.extend(base->field_indices);
    math_functions.extend(base->math_functions);
    members.extend(base->members);
    impls.extend(base->impls);
    sorted_candidates.extend(base->sorted_candidates);
    candidates_by_type.extend(base->candidates_by_type);
    macro_of_call.extend(base->macro_of_call);
    settled.extend(base->settled);
}

Program::Program(const Definitions* library, const frontend::Request& the_request, SourceMap& source_map,
                 Diagnostics& sink, const Program* earlier)
    : Definitions(library, earlier != nullptr   ? &earlier->symbols
                           : library != nullptr ? &library->symbols
                                                : nullptr),
      request(the_request),
      sources(source_map),
      diagnostics(sink),
      syntax{sources, symbols, arena, diagnostics},
      macros(syntax),
      used_definitions(request.definitions.size()) {
    if (earlier != nullptr) reusable_files = earlier->parsed_files;
}

Program::Program(const Program& checked, const frontend::Request& the_request, SourceMap& source_map, Diagnostics& sink)
    : Program(&checked, the_request, source_map, sink) {
    frozen = &checked;
    packages = checked.packages;
    included_packages = checked.included_packages;
    module_sources = checked.module_sources;
    trait_impls = checked.trait_impls;
    indexed_impls = checked.indexed_impls;
    dropped_items = checked.dropped_items;
    constant_expressions = checked.constant_expressions;
    has_spec_constants = checked.has_spec_constants;
    tests = checked.tests;
    // A package that nothing has named is still to be read, which changes its definition.
    for (Def*& package : packages) {
        if (package->collection != Progress::NotStarted) continue;
        const ModuleSource source = module_sources[package->id];
        package = &defs.emplace_back(*package);
        package->id = last_def_id();
        module_sources[package->id] = source;
    }
}

Def* Program::def_at(size_t index) {
    const size_t inherited = def_count() - defs.size();
    // A frozen definition has all its answers, so nothing writes through this pointer.
    return index < inherited ? const_cast<Def*>(&frozen->defs[index]) : &defs[index - inherited];
}

Def* Program::add_def(DefKind kind, ast::Ident name, Def* parent) {
    Def& def = defs.emplace_back();
    def.kind = kind;
    def.id = last_def_id();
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
    if (span && !program.is_in_library(span)) program.current_span = span;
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
