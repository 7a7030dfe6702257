// Says why a name was not found, and what may have been meant.
#include <algorithm>

#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/names_private.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/suggest.h"

namespace umber::sema {
namespace {

void consider_names_in(Program& program, Def* scope, Namespace space, NearestName& nearest, int glob_depth = 3) {
    for (Def* member : members_of(program, scope)) {
        if (member->name && find_member(program, scope, member->name, space) != nullptr &&
            (!member->is_library || member->visible_in == nullptr)) {
            nearest.consider(program.text(member->name));
        }
    }
    for (Import* import : scope->imports) {
        Def* target = import_target(program, *import, import->syntax->is_glob ? Namespace::Type : space);
        if (target == nullptr) continue;
        if (!import->syntax->is_glob) nearest.consider(program.text(import->syntax->name.name));
        if (import->syntax->is_glob && glob_depth > 0)
            consider_names_in(program, target, space, nearest, glob_depth - 1);
    }
}

std::string path_of(const Program& program, const Def* def) {
    if (def->parent == nullptr) return def == program.root() ? "crate" : std::string(program.text(def->name));
    return format("{}::{}", path_of(program, def->parent), program.text(def->name));
}

/// Advises importing an item of that name from another module, if there is one.
bool advise_import(Program& program, const Definitions& among, Def* scope, Symbol name, Namespace space,
                   Diagnostic& diagnostic) {
    for (const Def& def : among.defs) {
        if (def.name != name || !(def.is_member_of(DefKind::Module) || def.is(DefKind::Variant))) continue;
        if (program.names.find(name_key(def.parent, name, space)) == nullptr || !is_visible(def.visible_in, scope))
            continue;
        const bool is_nested_privately = def.parent->parent != nullptr && !is_visible(def.parent->visible_in, scope);
        diagnostic.help(format("import it: `use {}::{};`",
                               path_of(program, is_nested_privately ? def.parent->parent : def.parent),
                               program.text(name)));
        return true;
    }
    return among.base != nullptr && advise_import(program, *among.base, scope, name, space, diagnostic);
}

bool starts_an_import(const Def* scope, ast::Ident name) {
    return std::any_of(scope->imports.begin(), scope->imports.end(), [&](const Import* import) {
        return !import->syntax->path.empty() && import->syntax->path.front().span.begin == name.span.begin;
    });
}

/// Whether a glob import that has its own error might have brought any name into `scope`.
bool has_broken_glob(Program& program, Def* scope) {
    for (Def* at = scope;; at = at->parent) {
        for (Import* import : at->imports) {
            if (!import->syntax->is_glob || import->is_resolving) continue;
            check_import(program, *import);
            if (import_target(program, *import, Namespace::Type)->is(DefKind::Error)) return true;
        }
        if (at->is(DefKind::Module)) return false;
    }
}

void explain_if_dropped(const Program& program, Symbol name, Diagnostic& error) {
    if (const Span* condition = program.dropped_items.find(name.index))
        error.label(*condition, "this `#[cfg]` drops an item of that name");
}

}  // namespace

void report_missing_member(Program& program, Def* owner, ast::Ident name, Namespace space) {
    const std::string_view text = program.text(name.name);
    Diagnostic& error = program.error(kUnresolvedPath, name.span, "cannot find `{}` in {} `{}`", text,
                                      describe_kind(*owner), path_of(program, owner));
    explain_if_dropped(program, name.name, error);
    NearestName nearest(text);
    consider_names_in(program, owner, space, nearest);
    nearest.advise(error, name.span);
}

void report_unknown_name(Program& program, Def* scope, ast::Ident name, Namespace space, NearestName& nearest) {
    program.observe({Search::Kind::Scope, name, scope, nullptr, nullptr, space});
    const std::string_view text = program.text(name.name);
    if (name.name == sym::kSelfType || name.name == sym::kSelfValue) {
        program.error(kUnknownName, name.span, "`{}` is only available in {}", text,
                      name.name == sym::kSelfType ? "an impl, a trait or a type" : "a method that takes `self`");
        return;
    }
    // An import is always reported, so that two broken globs do not excuse each other.
    if (!starts_an_import(scope, name) && has_broken_glob(program, scope)) return;
    if (space == Namespace::Type) {
        if (const Def* value = lookup(program, scope, name, Namespace::Value)) {
            if (value->is(DefKind::Error)) return;
            program.error(kWrongKind, name.span, "expected a type, found {} `{}`", describe_kind(*value), text);
            return;
        }
    }
    Diagnostic& error =
        space == Namespace::Type    ? program.error(kUnknownType, name.span, "cannot find type or module `{}`", text)
        : space == Namespace::Macro ? program.error(kUnknownName, name.span, "cannot find macro `{}!`", text)
                                    : program.error(kUnknownName, name.span, "cannot find `{}` in this scope", text);
    error.label("not found");
    explain_if_dropped(program, name.name, error);
    if (!program.is_worth_advising() || advise_import(program, program, scope, name.name, space, error)) return;
    if (starts_an_import(scope, name)) {
        error.note(format("a file is loaded by `mod {};`, and a package by `[dependencies]` in `umber.toml` or by `-I`",
                          text));
    }
    if (space == Namespace::Macro && name.name == sym::kVec) {
        error.help("Umber has no heap: write an array, `[a, b, c]`");
        return;
    }
    for (Def* at = scope;; at = at->parent) {
        if (at->is(DefKind::Module) || at->is(DefKind::Block)) consider_names_in(program, at, space, nearest);
        if (at->is(DefKind::Module)) break;
        for (const Def* param : generics_of(program, at).params) nearest.consider(program.text(param->name));
    }
    consider_names_in(program, program.primitives, space, nearest);
    consider_names_in(program, program.prelude, space, nearest);
    if (space == Namespace::Value) consider_names_in(program, program.prelude, Namespace::Type, nearest);
    if (space == Namespace::Macro) {
        for (const std::string_view macro : builtin_macro_names()) nearest.consider(macro);
    }
    nearest.advise(error, name.span);
}

}  // namespace umber::sema
