#include <algorithm>

#include "frontend/sema/check_items.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"
#include "frontend/sema/suggest.h"

namespace umber::sema {
namespace {

Namespace namespace_of(const Def& member) { return member.is(DefKind::Alias) ? Namespace::Type : Namespace::Value; }

bool has_default(Def* member) {
    if (member->is(DefKind::Const)) return member->value_syntax != nullptr;
    if (member->is(DefKind::Alias)) return member->item->as<ast::AliasItem>().type != nullptr;
    return !member->is(DefKind::Function) || function_syntax(member).body != nullptr;
}

void check_constrained(Program& program, Def* impl, Ty header) {
    for (const Def* param : generics_of(program, impl).params) {
        const auto mentions = [&](Ty type) {
            return type != nullptr && any_part(type, [&](Ty part) { return part->def == param; });
        };
        const List<Predicate> bounds = predicates_of(program, impl);
        if (mentions(header) ||
            std::any_of(bounds.begin(), bounds.end(), [&](const Predicate& bound) { return mentions(bound.equals); }))
            continue;
        program
            .error(kUnconstrainedParameter, param->span, "nothing in this impl's type or trait decides `{}`",
                   program.text(param->name))
            .help("move it to the functions that use it");
        impl->type.value = impl->trait.value = program.types.error;
    }
}

/// An impl's member that disagrees with the trait must not be instantiated.
void disable(Def* member) { member->body = {nullptr, Progress::Done}; }

void check_member_types(Program& program, Def* member, Def* declared, Ty trait) {
    const std::string_view name = program.text(member->name);
    const Generics& own = generics_of(program, member);
    const List<Def*> wanted = generics_of(program, declared).params;
    const auto mismatch = [&](Span span, std::string message) {
        Diagnostic& error = program.diagnostics.report(kImplMismatch, span, std::move(message));
        if (!declared->is_library) error.label(declared->span, "declared here");
        disable(member);
    };
    if (!std::equal(own.params.begin(), own.params.end(), wanted.begin(), wanted.end(),
                    [](const Def* a, const Def* b) { return a->kind == b->kind; })) {
        return mismatch(member->span, format("`{}` must have the same generic parameters as in the trait", name));
    }
    Tys args(trait->args);
    args.append(own.identity.subspan(own.inherited()));
    Solver solver(program, member);
    const auto compare = [&](Ty found, Ty declared_type, Span span) {
        const Ty expected = solver.instantiate(declared_type, args, span);
        if (expected->has(kHasOpaque) || solver.unify(solver.normalize(found, span), expected)) return;
        mismatch(span, format("expected `{}`, as in the trait, found `{}`", describe(program, expected, &solver),
                              describe(program, found, &solver)));
    };
    if (member->is(DefKind::Const))
        return compare(type_of(program, member), type_of(program, declared),
                       member->item->as<ast::ConstItem>().type->span);

    const auto params = enabled_params(program, member);
    const List<Ty> declared_params = params_of(program, declared);
    if (has_self(member) != has_self(declared)) {
        return mismatch(member->span,
                        format("`{}` {} `self` in the trait", name, has_self(declared) ? "takes" : "does not take"));
    }
    if (params.size() != declared_params.size()) {
        return mismatch(member->span,
                        format("`{}` has {} in the trait", name, counted(declared_params.size(), "parameter")));
    }
    for (size_t i = 0; i < params.size(); ++i)
        compare(params_of(program, member)[i], declared_params[i], params[i]->span);
    const ast::Type* result = function_syntax(member).result;
    compare(type_of(program, member), type_of(program, declared), result != nullptr ? result->span : member->span);

    // Callers know only the trait's bounds, so the impl cannot ask for more.
    if (predicates_of(program, member).empty()) return;
    Solver caller(program, member->parent);
    for (const Predicate& bound : predicates_of(program, declared))
        caller.assume(substitute(program.types, bound, args));
    for (const Predicate& bound : predicates_of(program, member)) caller.require(bound, member->span, member);
    caller.solve_pending();
}

void check_members(Program& program, Def* impl, Ty trait) {
    bool is_doubtful = false;
    for (Def* member : members_of(program, impl)) {
        is_doubtful |= member->is(DefKind::Error);
        if (member->is(DefKind::Error) || member->is(DefKind::Macro)) continue;
        Def* declared = find_member(program, trait->def, member->name, namespace_of(*member));
        if (declared == nullptr || (declared->kind != member->kind && !declared->is(DefKind::Error))) {
            Diagnostic& error =
                program.error(kNotInTrait, member->span, "the trait `{}` has no {} `{}`",
                              program.text(trait->def->name), describe_kind(*member), program.text(member->name));
            NearestName nearest(program.text(member->name));
            for (const Def* other : trait->def->members) nearest.consider(program.text(other->name));
            is_doubtful |= nearest.advise(error, member->span);
            disable(member);
        }
    }
    std::vector<std::string> missing;
    for (Def* declared : trait->def->members) {
        if (!has_default(declared) && find_member(program, impl, declared->name, namespace_of(*declared)) == nullptr) {
            missing.emplace_back(program.text(declared->name));
        }
    }
    if (missing.empty() || is_doubtful) return;
    program.error(kMissingTraitItem, impl->span, "this impl of `{}` is missing {}", program.text(trait->def->name),
                  quoted_list(missing));
}

void check_trait_bounds(Program& program, Def* impl, Ty trait) {
    Solver solver(program, impl);
    for (const Predicate& bound : predicates_of(program, trait->def))
        solver.require(substitute(program.types, bound, trait->args), impl->span, trait->def);
    for (Def* declared : trait->def->members) {
        const Def* own =
            declared->is(DefKind::Alias) ? find_member(program, impl, declared->name, Namespace::Type) : nullptr;
        for (const Predicate& bound : own != nullptr ? predicates_of(program, declared) : List<Predicate>()) {
            solver.require(substitute(program.types, bound, trait->args), own->span, declared);
        }
    }
    solver.solve_pending();
}

/// What an impl is for: its trait, or without one its type.
Ty header_of(Program& program, Def* impl) {
    const Ty trait = trait_of(program, impl);
    return trait != nullptr ? trait : type_of(program, impl);
}

bool overlap(Program& program, Def* a, Def* b) {
    const Ty a_self = type_of(program, a), b_self = type_of(program, b);
    if (a_self->kind < TyKind::Projection && b_self->kind < TyKind::Projection &&
        (a_self->kind != b_self->kind || a_self->def != b_self->def))
        return false;
    if (header_of(program, b)->has(kHasError)) return false;
    Solver solver(program, nullptr);
    const Tys a_args = solver.fresh_args(a), b_args = solver.fresh_args(b);
    if (!solver.unify(solver.instantiate(header_of(program, a), a_args, {}),
                      solver.instantiate(header_of(program, b), b_args, {})))
        return false;
    // No type is both an `Int` and a `Float`, though an unknown one may be either.
    const auto needs = [&](Def* impl, const Tys& args, Lang trait, Tys& subjects) {
        for (const Predicate& bound : predicates_of(program, impl)) {
            if (bound.subject->is(TyKind::Trait) && bound.subject->def->lang == trait)
                subjects.push_back(solver.resolve(program.types.substitute(bound.subject->args[0], args)));
        }
    };
    Tys integers, floats;
    needs(a, a_args, Lang::Int, integers);
    needs(b, b_args, Lang::Int, integers);
    needs(a, a_args, Lang::Float, floats);
    needs(b, b_args, Lang::Float, floats);
    if (std::find_first_of(integers.begin(), integers.end(), floats.begin(), floats.end()) != integers.end())
        return false;
    return solver.assume_bounds(a, a_args) && solver.assume_bounds(b, b_args);
}

void check_coherence(Program& program, Def* impl, Ty trait) {
    const auto name = [&] { return describe(program, trait); };
    const auto self = [&] { return describe(program, trait->args[0]); };
    Solver solver(program, impl);
    const Selection selection = solver.select(solver.normalize(trait, impl->span));
    if (selection.verdict == Verdict::Holds && selection.source == Selection::Source::Builtin &&
        selection.result != program.types.error) {
        program.error(kConflictingImpls, impl->span, "`{}` already has `{}`, built in or derived", self(), name());
        return;
    }
    for (Def* other : impls_of(program, trait->def, trait->args[0])) {
        if ((other->id >= impl->id && !other->is_library) || !overlap(program, impl, other)) continue;
        Diagnostic& error =
            program.error(kConflictingImpls, impl->span, "conflicting impls of `{}` for `{}`", name(), self());
        other->is_library ? error.note("the standard library has the other")
                          : error.label(other->span, "the other impl");
        return;
    }
}

/// Two impls of one type cannot give it the same name.
void check_inherent_names(Program& program, Def* impl, Ty self) {
    for (const Def* member : impl->members) {
        for (const Def* other : members_named(program, member->name, self)) {
            if (!other->is_member_of(DefKind::Impl) || other->parent->id >= impl->id || other->is(DefKind::Error) ||
                member->is(DefKind::Error) || !overlap(program, impl, other->parent))
                continue;
            program
                .error(kDefinedTwice, member->span, "the name `{}` is defined twice for `{}`",
                       program.text(member->name), describe(program, self))
                .label(other->span, "first defined here");
            break;
        }
    }
}

/// Returns whether a program may implement the trait.
bool check_open(Program& program, Def* impl, const Def* trait) {
    const Lang lang = trait->lang;
    const std::string_view name = program.text(trait->name);
    if (lang >= Lang::Clone && lang <= Lang::Debug) {
        program.error(kForeignImpl, impl->span, "`{}` holds for every type, so it cannot be implemented by hand", name)
            .help(format("remove this impl; `#[derive({})]` is allowed", name));
    } else if ((lang >= Lang::FnOnce && lang <= Lang::Float) || lang == Lang::Format || lang == Lang::SliceRange) {
        program.error(kForeignImpl, impl->span, "only built-in types have `{}`", name)
            .help("declare a trait of your own");
    } else {
        return true;
    }
    impl->trait.value = program.types.error;
    return false;
}

}  // namespace

void check_against_trait(Program& program, Def* member) {
    if (member->is_compared) return;
    member->is_compared = true;
    const Ty trait = member->is_member_of(DefKind::Impl) ? trait_of(program, member->parent) : nullptr;
    if (trait == nullptr || trait->has(kHasError)) return;
    Def* declared = find_member(program, trait->def, member->name, Namespace::Value);
    if (declared != nullptr && declared->kind == member->kind) check_member_types(program, member, declared, trait);
}

void check_impl(Program& program, Def* impl) {
    const Ty self = type_of(program, impl), trait = trait_of(program, impl);
    const Ty header = header_of(program, impl);
    if (header->has(kHasError)) return;
    check_constrained(program, impl, header);
    if (trait == nullptr) {
        if (impl->is_library) return;
        if (self->is(TyKind::Adt) && package_of(self->def) == package_of(impl))
            return check_inherent_names(program, impl, self);
        program
            .error(kForeignImpl, impl->span, "`{}` is not this package's type, so an impl cannot add to it",
                   describe(program, self))
            .help("declare a trait with these functions, and implement that");
        return;
    }
    if (!impl->is_library && !check_open(program, impl, trait->def)) return;
    check_members(program, impl, trait);
    check_trait_bounds(program, impl, trait);
    if (!impl->is_library && !impl->trait.value->has(kHasError)) check_coherence(program, impl, trait);
}

}  // namespace umber::sema
