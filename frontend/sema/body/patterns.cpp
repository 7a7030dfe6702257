// Patterns, with Rust's default binding modes: matching through a view makes the bindings inside views.
#include <algorithm>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

Local* find_binding(List<Local*> locals, Symbol name, ExpansionId expansion) {
    for (Local* local : locals) {
        if (local->name == name && local->expansion == expansion) return local;
    }
    return nullptr;
}

}  // namespace

Pattern* BodyChecker::bind_pattern(const ast::Pattern& syntax, Ty type, Expr* place) {
    Bindings bindings;
    Pattern* pattern = check_pattern(syntax, type, BindingMode::Value, bindings);
    if (place != nullptr && bindings.borrows) mark_borrowed(place);
    if (place != nullptr && bindings.borrows_mutably) require_mutable(place, "take a `&mut` view of");
    for (Local* local : bindings.locals) declare(local);
    return pattern;
}

bool BodyChecker::expect_pattern_type(Span span, Ty pattern, Ty value) {
    if (solver_.unify(pattern, value)) return true;
    program_.error(kMismatchedTypes, span, "expected `{}`, but this pattern is for `{}`", name_of(value),
                   name_of(pattern));
    solver_.poison(pattern);
    return false;
}

bool BodyChecker::names_constant(const ast::BindingPattern& syntax) {
    if (syntax.is_mutable || syntax.is_ref || syntax.subpattern != nullptr || !syntax.name.name) return false;
    const Def* def = lookup(program_, scope_, syntax.name, Namespace::Value);
    if (def == nullptr) return false;
    // The prelude's `PI` and `E` must not turn `let E = ...` of a Rust program into a comparison.
    if (def->is(DefKind::Const)) return def != find_in_prelude(program_, syntax.name.name, Namespace::Value);
    if (def->is(DefKind::Struct)) return !def->is_library && def->field_syntax->style == ast::Fields::Style::Unit;
    return def->is(DefKind::Variant) || def->is(DefKind::ConstParam);
}

Pattern* BodyChecker::check_pattern(const ast::Pattern& syntax, Ty type, BindingMode mode, Bindings& bindings) {
    using enum ast::PatternKind;
    const auto* binding = syntax.try_as<ast::BindingPattern>();
    if (binding != nullptr && !names_constant(*binding)) {
        if (!binding->is_mutable && !binding->is_ref && binding->subpattern == nullptr)
            reject_if_variant(binding->name, type);
        return check_binding(*binding, type, mode, bindings);
    }
    switch (syntax.kind) {
        case Wildcard: return pattern_node(PatternKind::Wildcard, syntax.span, type);
        case Rest:
            program_.error(kMisplacedSyntax, syntax.span,
                           "`..` can only be used once in a tuple, struct or slice pattern");
            [[fallthrough]];
        case Error: return pattern_node(PatternKind::Wildcard, syntax.span, types_.error);
        case Or: return check_or_pattern(syntax.as<ast::OrPattern>(), type, mode, bindings);
        case Macro: {
            const ast::MacroCall& call = syntax.as<ast::MacroPattern>().call;
            const auto tokens = expand_macro(program_, scope_, call);
            if (!tokens) return pattern_node(PatternKind::Wildcard, syntax.span, types_.error);
            return check_pattern(syntax::parse_pattern(program_.syntax, *tokens, call.span), type, mode, bindings);
        }
        default: break;
    }

    type = settle(type);
    const auto* view = syntax.try_as<ast::ViewPattern>();
    if (view == nullptr && !type->is(TyKind::View)) return check_shape(syntax, type, mode, bindings);
    // What lies behind a view is not part of the matched place, so borrowing it does not borrow that.
    const bool borrows = bindings.borrows, borrows_mutably = std::exchange(bindings.borrows_mutably, false);
    Pattern* inner = nullptr;
    if (view != nullptr) {
        const Ty target = solver_.fresh();
        if (!expect_pattern_type(syntax.span, types_.view(target, view->is_mutable), type)) type = types_.error;
        inner = check_pattern(*view->target, target, BindingMode::Value, bindings);
    } else {
        const bool is_mutable = type->is_mutable_view() && mode != BindingMode::View;
        inner =
            check_pattern(syntax, type->target(), is_mutable ? BindingMode::MutableView : BindingMode::View, bindings);
    }
    if (bindings.borrows_mutably && type->is(TyKind::View) && !type->is_mutable_view()) {
        program_.error(kNotMutable, syntax.span, "cannot take a `&mut` view through `{}`, which is read-only",
                       name_of(type));
    }
    bindings.borrows = borrows;
    bindings.borrows_mutably = borrows_mutably;
    return pattern_node(PatternKind::Deref, syntax.span, type, List<Pattern*>(&inner, 1));
}

Pattern* BodyChecker::check_shape(const ast::Pattern& syntax, Ty type, BindingMode mode, Bindings& bindings) {
    using enum ast::PatternKind;
    switch (syntax.kind) {
        case Binding: {
            const ast::PathSegment segment{syntax.as<ast::BindingPattern>().name};
            return check_path_pattern({nullptr, nullptr, List<ast::PathSegment>(&segment, 1), syntax.span}, type);
        }
        case Path: return check_path_pattern(syntax.as<ast::PathPattern>().path, type);
        case Literal: {
            Expr* value = check_pattern_value(*syntax.as<ast::LiteralPattern>().value, type);
            Pattern* pattern =
                pattern_node(PatternKind::Constant, syntax.span, value->is(ExprKind::Error) ? types_.error : type);
            pattern->low = value;
            return pattern;
        }
        case Range: return check_range_pattern(syntax.as<ast::RangePattern>(), type);
        case Struct: return check_struct_pattern(syntax.as<ast::StructPattern>(), type, mode, bindings);
        case Slice: return check_slice_pattern(syntax.as<ast::SlicePattern>(), type, mode, bindings);
        default: return check_tuple_pattern(syntax, type, mode, bindings);
    }
}

Pattern* BodyChecker::check_binding(const ast::BindingPattern& syntax, Ty type, BindingMode mode, Bindings& bindings) {
    if (syntax.is_ref) mode = syntax.is_mutable ? BindingMode::MutableView : BindingMode::View;
    if (syntax.is_mutable && !syntax.is_ref) mode = BindingMode::Value;
    bindings.borrows |= mode != BindingMode::Value;
    bindings.borrows_mutably |= mode == BindingMode::MutableView;
    const Ty bound = mode == BindingMode::Value ? type : types_.view(type, mode == BindingMode::MutableView);

    const ExpansionId expansion = program_.sources.expansion_of(syntax.name.span);
    if (const Local* twin = syntax.name.name ? find_binding(bindings.locals, syntax.name.name, expansion) : nullptr) {
        program_.error(kBoundTwice, syntax.name.span, "`{}` is bound twice", program_.text(twin->name))
            .label(twin->span, "first bound here");
    }
    Local* local = find_binding(bindings.earlier, syntax.name.name, expansion);
    if (local == nullptr) {
        local = make_local(syntax.name, bound);
        local->is_mutable = syntax.is_mutable && !syntax.is_ref;
    } else if (!solver_.unify(local->type, bound)) {
        program_.error(kMismatchedTypes, syntax.name.span, "`{}` is `{}` here, but `{}` in the first alternative",
                       program_.text(local->name), name_of(bound), name_of(local->type));
    }
    bindings.locals.push_back(local);

    const bool has_subpattern = syntax.subpattern != nullptr;
    Pattern* inner = has_subpattern ? check_pattern(*syntax.subpattern, type, mode, bindings) : nullptr;
    Pattern* pattern =
        pattern_node(PatternKind::Binding, syntax.span, type, List<Pattern*>(&inner, has_subpattern ? 1 : 0));
    pattern->local = local;
    pattern->by_view = mode != BindingMode::Value;
    return pattern;
}

void BodyChecker::reject_if_variant(ast::Ident name, Ty type) {
    type = strip_view(solver_, type);
    if (!type->is(TyKind::Adt) || !type->def->is(DefKind::Enum)) return;
    program_.observe({Search::Kind::Pattern, name, scope_, nullptr, type});
    const Def* variant = find_member(program_, type->def, name.name, Namespace::Value);
    if (variant == nullptr || variant->field_syntax->style != ast::Fields::Style::Unit) return;
    const std::string path = format("{}::{}", program_.text(type->def->name), program_.text(name.name));
    program_
        .error(kBindingNamedAsVariant, name.span, "`{}` here is a new variable that matches everything, not `{}`",
               program_.text(name.name), path)
        .suggest("name the variant", name.span, path);
}

Pattern* BodyChecker::check_path_pattern(const ast::Path& path, Ty type) {
    const Ty reference = resolve_value(path);
    const auto failed = [&] { return pattern_node(PatternKind::Wildcard, path.span, types_.error); };
    if (reference->is(TyKind::Error)) return failed();
    Def* def = reference->def;
    if (reference->is(TyKind::Function) &&
        (def->is(DefKind::Function) || def->field_syntax->style != ast::Fields::Style::Unit)) {
        Diagnostic& error =
            program_.error(kWrongKind, path.span, "expected a constant or a variant without fields, found {} `{}`",
                           describe_kind(*def), program_.text(def->name));
        if (!def->is(DefKind::Function)) {
            error.suggest("ignore its fields", path.span,
                          std::string(program_.sources.text(path.span)) +
                              (def->field_syntax->style == ast::Fields::Style::Tuple ? "(..)" : " { .. }"));
        }
        return failed();
    }
    Expr* value = value_node(reference, path.span);
    if (!expect_pattern_type(path.span, value->type, type)) return failed();
    Pattern* pattern =
        pattern_node(reference->is(TyKind::Function) ? PatternKind::Fields : PatternKind::Constant, path.span, type);
    if (reference->is(TyKind::Function)) {
        pattern->variant = def;
    } else {
        pattern->low = value;
        solver_.require({types_.apply(TyKind::Trait, program_.lang(Lang::PartialEq), Tys{type, type})}, path.span);
    }
    return pattern;
}

Expr* BodyChecker::check_pattern_value(const ast::Expr& syntax, Ty type) {
    Expr* value = check(syntax, type);
    const Expr& digits = value->is(ExprKind::Negate) ? (*value)[0] : *value;
    if (digits.kind > ExprKind::Constant) {
        program_.error(kRunTimeValue, syntax.span, "a pattern needs a literal or a constant here")
            .help("compare with a variable in a guard: `x if x == ...`");
        return error_node(syntax.span);
    }
    return expect_pattern_type(syntax.span, value->type, type) ? value : error_node(syntax.span);
}

Pattern* BodyChecker::check_range_pattern(const ast::RangePattern& syntax, Ty type) {
    Pattern* pattern = pattern_node(PatternKind::Range, syntax.span, type);
    pattern->is_inclusive = syntax.is_inclusive;
    for (const auto& [bound, checked] :
         {std::pair(syntax.low, &pattern->low), std::pair(syntax.high, &pattern->high)}) {
        if (bound != nullptr && (*checked = check_pattern_value(*bound, pattern->type))->is(ExprKind::Error))
            pattern->type = types_.error;
    }
    const ScalarClass scalar = solver_.scalar_class(pattern->type);
    if ((scalar == ScalarClass::None || scalar == ScalarClass::Bool) &&
        !solver_.resolve(pattern->type)->has(kHasError)) {
        program_.error(kBadRangePattern, syntax.span, "a range pattern needs numbers, not `{}`", name_of(type));
        pattern->type = types_.error;
    }
    return pattern;
}

Pattern* BodyChecker::check_or_pattern(const ast::OrPattern& syntax, Ty type, BindingMode mode, Bindings& bindings) {
    const size_t bound_before = bindings.locals.size(), earlier_before = bindings.earlier.size();
    SmallVector<Local*> all;
    SmallVector<Pattern*> parts;
    for (const ast::Pattern* alternative : syntax.alternatives) {
        parts.push_back(check_pattern(*alternative, type, mode, bindings));
        const List<Local*> here = List<Local*>(bindings.locals).subspan(bound_before);
        const auto report_missing = [&](const Local* local, Span from) {
            program_
                .error(kInconsistentBindings, from, "`{}` is not bound in this alternative", program_.text(local->name))
                .label(local->span, "but it is in another");
        };
        for (const Local* local : all) {
            if (std::find(here.begin(), here.end(), local) == here.end()) report_missing(local, alternative->span);
        }
        for (Local* local : here) {
            if (std::find(all.begin(), all.end(), local) != all.end()) continue;
            if (parts.size() > 1) report_missing(local, parts[0]->span);
            all.push_back(local);
            bindings.earlier.push_back(local);
        }
        bindings.locals.resize(bound_before);
    }
    bindings.earlier.resize(earlier_before);
    bindings.locals.append(all);
    return pattern_node(PatternKind::Or, syntax.span, type, parts);
}

}  // namespace umber::sema
