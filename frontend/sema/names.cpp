#include "frontend/sema/names.h"

#include <algorithm>

#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names_private.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/suggest.h"

namespace umber::sema {
namespace {

struct Found {
    Def* def = nullptr;
    const Def* visible_in = nullptr;
};

/// The modules that one search has been through, since globs may form cycles.
using Visited = SmallVector<const Def*, 32>;

Found find_through_globs(Program& program, Def* scope, ast::Ident name, Namespace space, Visited& visited);

Found find_in(Program& program, Def* scope, ast::Ident name, Namespace space, Visited& visited) {
    if (Def* def = find_member(program, scope, name.name, space)) return {def, def->visible_in};
    if (!scope->imported_names.may_hold(name.name)) return {};
    if (Import* const* first = program.imports.find(pair_key(scope->id, name.name.index))) {
        for (Import* import = *first; import != nullptr; import = import->same_name) {
            if (Def* def = import_target(program, *import, space)) {
                import->mark_used();
                return {def, import->visible_in};
            }
        }
    }
    return find_through_globs(program, scope, name, space, visited);
}

Found find_in(Program& program, Def* scope, ast::Ident name, Namespace space) {
    Visited visited;
    return find_in(program, scope, name, space, visited);
}

Found find_through_globs(Program& program, Def* scope, ast::Ident name, Namespace space, Visited& visited) {
    if (std::find(visited.begin(), visited.end(), scope) != visited.end()) return {};
    visited.push_back(scope);
    Found first;
    for (size_t i = 0; i < scope->imports.size(); ++i) {
        Import& import = *scope->imports[i];
        Def* source = import.syntax->is_glob ? import_target(program, import, Namespace::Type) : nullptr;
        if (source == nullptr || source->is(DefKind::Error)) continue;
        const Found found = find_in(program, source, name, space, visited);
        if (found.def == nullptr || !is_visible(found.visible_in, scope)) continue;
        import.mark_used();
        if (first.def == nullptr) {
            const bool is_narrower = found.visible_in != nullptr && is_visible(import.visible_in, found.visible_in);
            first = {found.def, is_narrower ? found.visible_in : import.visible_in};
            if (scope->is_library) break;
        } else if (found.def != first.def && !found.def->is_math && name.span) {
            program
                .error(kAmbiguousName, name.span, "`{}` is ambiguous: two glob imports bring it",
                       program.text(name.name))
                .label(first.def->span, "it could be this")
                .label(found.def->span, "or this")
                .help("import the one that you mean by name");
            return {program.error_def, nullptr};
        }
    }
    return first;
}

Def* find_generic_param(Program& program, Def* owner, Symbol name, Namespace space) {
    const DefKind wanted = space == Namespace::Type ? DefKind::TypeParam : DefKind::ConstParam;
    if (name == sym::kSelfType &&
        (owner->is(DefKind::Impl) || owner->is(DefKind::Struct) || owner->is(DefKind::Enum))) {
        return owner;
    }
    for (Def* param : generics_of(program, owner).params) {
        if (param->name == name && param->kind == wanted) return param;
    }
    return nullptr;
}

bool sees_generics_of(const Def* owner, const Def* scope) {
    while (scope != owner && inherits_generics(*scope)) scope = scope->parent;
    return scope == owner;
}

bool may_have(const Def& scope, Symbol name, Namespace space) {
    return scope.member_names.may_hold(name) || scope.imported_names.may_hold(name) || space == Namespace::Macro ||
           scope.collection == Progress::NotStarted;
}

bool is_path_keyword(Symbol name) { return name == sym::kSelfValue || name == sym::kCrate || name == sym::kSuper; }

/// `crate`, `self` or `super`, seen from `scope`; null for any other name.
Def* path_keyword(Program& program, Def* scope, ast::Ident name) {
    if (name.name == sym::kSelfValue) return module_of(scope);
    if (name.name == sym::kCrate) {
        // In a macro's body it means the macro's package.
        const SourceFile* file = program.sources.expansion_of(name.span) ? program.sources.file_of(name.span) : nullptr;
        Def* const* package = file != nullptr ? program.package_of_file.find(file->first_offset) : nullptr;
        return package != nullptr ? *package : package_of(scope);
    }
    if (name.name != sym::kSuper) return nullptr;
    if (Def* outer = module_of(scope)->parent) return module_of(outer);
    program.error(kUnresolvedPath, name.span, "there is no module above the package's root");
    return program.error_def;
}

struct PathWalk {
    Program& program;
    Def* scope;
    bool is_import;
    bool reports;

    /// Null only if nothing is there and `reports` is off.
    Def* first(ast::Ident name, Namespace space) const {
        if (space == Namespace::Type || is_import) {
            if (Def* keyword = path_keyword(program, scope, name)) return space == Namespace::Type ? keyword : nullptr;
        }
        if (Def* def = lookup(program, scope, name, space)) return def;
        if (!reports) return nullptr;
        NearestName nearest(program.text(name.name));
        report_unknown_name(program, scope, name, space, nearest);
        return program.error_def;
    }

    Def* member(Def* owner, ast::Ident name, Namespace space) const {
        if (name.name == sym::kSuper && space == Namespace::Type) return path_keyword(program, owner, name);
        const Found found = find_in(program, owner, name, space);
        if (found.def == nullptr) {
            if (reports) program.observe({Search::Kind::Member, name, scope, owner, nullptr, space});
            if (reports) report_missing_member(program, owner, name, space);
            return reports ? program.error_def : nullptr;
        }
        if (is_visible(found.visible_in, scope)) return found.def;
        if (!reports) return nullptr;
        program.error(kPrivate, name.span, "{} `{}` is private", describe_kind(*found.def), program.text(name.name))
            .label(found.def->span, "defined here")
            .help("mark it `pub` to use it outside its module");
        return found.def;
    }

    Resolution walk(List<ast::Ident> names, Namespace space) const {
        Def* def = nullptr;
        for (size_t i = 0; i < names.size(); ++i) {
            if (!names[i].name) return {program.error_def, names.size()};
            const bool is_last = i + 1 == names.size();
            const Namespace here = is_last ? space : Namespace::Type;
            def = i == 0 ? first(names[i], here) : member(def, names[i], here);
            program.observe(names[i], def);
            if (def == nullptr || def->is(DefKind::Error)) break;
            if (!def->is(DefKind::Module) && !(is_import && def->is(DefKind::Enum))) return {def, i + 1};
        }
        return {def, names.size()};
    }
};

void report_broken_import(Program& program, Import& import) {
    const List<ast::Ident> path = import.syntax->path;
    const uint32_t errors = program.diagnostics.error_count();
    // Blame the last name in the namespace where it exists but is private.
    Namespace space = Namespace::Type;
    if (Def* owner = PathWalk{program, import.scope, true, false}.walk(path.first(path.size() - 1), space).def) {
        for (const Namespace candidate : kNamespaces) {
            if (find_in(program, owner, path.back(), candidate).def != nullptr) space = candidate;
        }
    }
    import.is_resolving = true;
    const Resolution resolution = PathWalk{program, import.scope, true, true}.walk(path, space);
    import.is_resolving = false;
    if (program.diagnostics.error_count() == errors && !resolution.def->is(DefKind::Error)) {
        const ast::Ident name = path[resolution.segments - 1];
        program.error(kUnresolvedPath, name.span, "cannot import from {} `{}`, which is not a module or an enum",
                      describe_kind(*resolution.def), program.text(name.name));
    }
}

}  // namespace

Def* module_of(Def* scope) {
    while (!scope->is(DefKind::Module)) scope = scope->parent;
    return scope;
}

Def* package_of(Def* scope) {
    while (scope->parent != nullptr) scope = scope->parent;
    return scope;
}

const Def* visibility_scope(Def* scope, ast::Visibility visibility) {
    const Def* module = module_of(scope);
    switch (visibility) {
        case ast::Visibility::Private: return module;
        case ast::Visibility::Super: return module->parent != nullptr ? module_of(module->parent) : module;
        case ast::Visibility::Crate: return package_of(scope);
        case ast::Visibility::Public: break;
    }
    return nullptr;
}

Def* find_member(Program& program, Def* scope, Symbol name, Namespace space) {
    members_of(program, scope);
    if (space != Namespace::Macro && !scope->member_names.may_hold(name)) return nullptr;
    Def* const* def = program.names.find(name_key(scope, name, space));
    return def != nullptr ? *def : nullptr;
}

Def* find_in_prelude(Program& program, Symbol name, Namespace space) {
    if (program.base != nullptr) {
        const List<std::array<Def*, 3>> known = program.prelude_names;
        return name.index < known.size() ? known[name.index][static_cast<size_t>(space)] : nullptr;
    }
    if (Def* primitive = find_member(program, program.primitives, name, space)) return primitive;
    return program.prelude != nullptr ? find_in(program, program.prelude, {name, {}}, space).def : nullptr;
}

void enter_prelude(Program& program) {
    const auto names = program.arena.make_array<std::array<Def*, 3>>(program.symbols.size());
    for (const Symbol name : IdRange<Symbol>(0, size32(names))) {
        for (const Namespace space : kNamespaces)
            names[name.index][static_cast<size_t>(space)] = find_in_prelude(program, name, space);
    }
    program.prelude_names = names;
}

Def* lookup(Program& program, Def* scope, ast::Ident name, Namespace space) {
    for (Def* at = scope; at != nullptr; at = at->parent) {
        if (at->is(DefKind::Module) || at->is(DefKind::Block)) {
            if (Def* def = may_have(*at, name.name, space) ? find_in(program, at, name, space).def : nullptr)
                return def;
            // Only macros are seen from the modules within.
            if (at->is(DefKind::Module) && space != Namespace::Macro) break;
        } else if (Def* param =
                       space != Namespace::Macro ? find_generic_param(program, at, name.name, space) : nullptr) {
            if (sees_generics_of(at, scope)) return param;
            program
                .error(kOuterGeneric, name.span, "an inner item cannot use `{}` from the item around it",
                       program.text(name.name))
                .help("give the inner item a generic parameter of its own");
            return program.error_def;
        }
    }
    if (Def* def = find_in_prelude(program, name.name, space)) return def;
    return space == Namespace::Type ? find_package(program, package_of(scope), name.name) : nullptr;
}

Resolution resolve_path(Program& program, Def* scope, const ast::Path& path, Namespace space) {
    // Most paths are one name, of something in scope.
    const ast::Ident first = path.segments[0].ident;
    if (path.segments.size() == 1 && first.name && !is_path_keyword(first.name)) {
        if (Def* def = lookup(program, scope, first, space)) {
            program.observe(first, def);
            return {def, 1};
        }
    }
    SmallVector<ast::Ident> names;
    for (const ast::PathSegment& segment : path.segments) names.push_back(segment.ident);
    const Resolution resolution = PathWalk{program, scope, false, true}.walk(names, space);
    return resolution.def != nullptr ? resolution : Resolution{program.error_def, names.size()};
}

Def* import_target(Program& program, Import& import, Namespace space) {
    Def*& target = import.targets[static_cast<size_t>(space)];
    if (target != nullptr || import.is_resolving || import.is_final) return target;
    const DependencyGuard guard(program, import.syntax->span);
    import.is_resolving = true;
    const Resolution resolution = PathWalk{program, import.scope, true, false}.walk(import.syntax->path, space);
    import.is_resolving = false;
    if (resolution.segments == import.syntax->path.size()) target = resolution.def;
    if (import.syntax->is_glob && target != nullptr && !target->is(DefKind::Module) && !target->is(DefKind::Enum) &&
        !target->is(DefKind::Error)) {
        target = nullptr;
    }
    return target;
}

void check_import(Program& program, Import& import) {
    const ast::Import& syntax = *import.syntax;
    bool is_resolved = false;
    for (const Namespace space : kNamespaces) {
        Def* target = syntax.is_glob && space != Namespace::Type ? nullptr : import_target(program, import, space);
        is_resolved |= target != nullptr;
        if (target == nullptr || target->is(DefKind::Error) || !syntax.name.name) continue;
        Def* other = find_member(program, import.scope, syntax.name.name, space);
        for (Import* earlier = import.same_name; earlier != nullptr && other == nullptr; earlier = earlier->same_name) {
            other = import_target(program, *earlier, space);
        }
        if (other != nullptr && other != target && !other->is(DefKind::Error)) {
            program
                .error(kDefinedTwice, syntax.name.span, "the name `{}` is defined twice",
                       program.text(syntax.name.name))
                .label(other->span, "the other definition")
                .help("import it under another name, with `as`");
        }
    }
    if (is_resolved) return;
    if (!syntax.path.empty()) report_broken_import(program, import);
    std::fill(std::begin(import.targets), std::end(import.targets), program.error_def);
    import.is_used = true;
}

bool is_trait_in_scope(Program& program, Def* scope, Def* trait) {
    if (scope->is_within(trait)) return true;
    for (Def* at = scope;; at = at->parent) {
        if (at->is(DefKind::Impl) && trait_of(program, at) != nullptr && trait_of(program, at)->def == trait)
            return true;
        if (at->is(DefKind::Module) || at->is(DefKind::Block)) {
            if (find_in(program, at, {trait->name, {}}, Namespace::Type).def == trait) return true;
        }
        for (Import* import : at->imports) {
            const bool is_renamed = !import->syntax->is_glob && import->syntax->name.name != trait->name;
            if (!is_renamed || import_target(program, *import, Namespace::Type) != trait) continue;
            import->mark_used();
            return true;
        }
        if (at->is(DefKind::Module)) return find_in_prelude(program, trait->name, Namespace::Type) == trait;
    }
}

}  // namespace umber::sema
