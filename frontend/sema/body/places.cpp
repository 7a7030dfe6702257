// Fields, swizzles, elements and dereferences, and whether they may be changed.
#include <algorithm>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/suggest.h"
#include "ir/op.h"

namespace umber::sema {
namespace {

constexpr std::string_view kComponentSets[] = {"xyzw", "rgba"};

/// The size of the set if the letter is not in it.
size_t lane_of(std::string_view set, char letter) {
    return static_cast<size_t>(std::ranges::find(set, letter) - set.begin());
}

bool is_range(Ty type) {
    return type->is(TyKind::Adt) && type->def->lang >= Lang::Range && type->def->lang <= Lang::RangeFull;
}

bool repeats_a_lane(const Expr& swizzle, uint32_t lanes) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < lanes; ++i) {
        const uint32_t bit = 1U << ir::shuffle_lane(static_cast<uint32_t>(swizzle.value), i);
        if ((std::exchange(seen, seen | bit) & bit) != 0) return true;
    }
    return false;
}

}  // namespace

/// Null if the type cannot be dereferenced.
Ty BodyChecker::deref_type(Ty type, Span span) {
    type = solver_.shallow(type);
    if (type->is(TyKind::View) || is_constant_block(type)) return settle(type->target());
    const bool may_overload =
        (type->is(TyKind::Adt) && !type->def->is_library) || type->is(TyKind::Param) || is_lang(type, Lang::Ptr);
    if (!may_overload || !solver_.may_hold({types_.apply(TyKind::Trait, program_.lang(Lang::Deref), Tys{type})}))
        return nullptr;
    return settle(solver_.normalize(lang_projection(program_, Lang::Deref, sym::kTargetType, Tys{type}), span));
}

Expr* BodyChecker::deref(Expr* expr) {
    const Ty type = solver_.shallow(expr->type);
    if (type->is(TyKind::View) || is_constant_block(type))
        return node(ExprKind::Deref, expr->span, type->target(), {expr});
    Expr* place =
        deref(call_node(lang_function(program_, Lang::Deref, Tys{type}), expr->span, Exprs{borrow(expr, false)}));
    place->is_overloaded = true;
    return place;
}

Expr* BodyChecker::borrow(Expr* place, bool is_mutable) {
    if (is_mutable) require_mutable(place, "take a `&mut` view of");
    if (is_mutable && place->is(ExprKind::Swizzle)) {
        program_.error(kBadSwizzle, place->span, "a swizzle of several components cannot be viewed as `&mut`")
            .help("copy it to a variable, change that, and assign it back");
    }
    mark_borrowed(place);
    return node(ExprKind::Borrow, place->span, types_.view(place->type, is_mutable), {place});
}

void BodyChecker::mark_borrowed(const Expr* place) {
    while (place->is_place() && !place->is(ExprKind::Local) && !place->is(ExprKind::Deref)) place = place->operands[0];
    if (place->is(ExprKind::Local)) place->local->is_borrowed = true;
}

void BodyChecker::require_mutable(Expr* place, std::string_view action) {
    Expr* at = place;
    bool is_part = false;
    for (; at->is_place() && !at->is(ExprKind::Local) && !at->is(ExprKind::Deref); at = at->operands[0]) {
        is_part |= at->is(ExprKind::Index) || !solver_.shallow((*at)[0].type)->is(TyKind::Vector);
        if (at->is(ExprKind::Swizzle) && repeats_a_lane(*at, solver_.shallow(at->type)->args[1]->bits())) {
            program_.error(kBadSwizzle, at->span, "cannot {} `{}`, which repeats a component", action,
                           program_.sources.text(at->span));
        }
    }
    if (at->is_overloaded) {
        Expr& call = *at->operands[0];
        const Lang trait = call.reference->def->parent->lang;
        if (trait != Lang::Index && trait != Lang::Deref) return;
        call.type = types_.view(at->type, true);
        // What a pointer leads to is no part of it, so the pointer itself may be read-only.
        if (is_lang(solver_.shallow(call.reference->args[0]), Lang::Ptr)) return;
        const Lang needed = trait == Lang::Index ? Lang::IndexMut : Lang::DerefMut;
        solver_.require({types_.apply(TyKind::Trait, program_.lang(needed), call.reference->args)}, at->span);
        call.reference = lang_function(program_, needed, call.reference->args);
        call.operands[0] = borrow(call.operands[0]->operands[0], true);
    } else if (at->is(ExprKind::Deref)) {
        if (!solver_.shallow((*at)[0].type)->is_mutable_view()) report_read_only((*at)[0], *place, action);
    } else if (at->is(ExprKind::Local)) {
        Local& local = *at->local;
        const bool is_call = action == "call";
        (is_call ? local.is_called : local.is_changed) = true;
        local.is_changed_in_part |= is_part;
        for (Closure* closure = frame_->closure; closure != local.closure && !local.is_shared;
             closure = closure->outer) {
            closure->mutates = true;
            closure->assigns |= !is_call;
            if (closure->is_move) break;
        }
        if (local.is_mutable || local.type->has(kHasError)) return;
        const std::string_view name = program_.text(local.name), text = program_.sources.text(place->span);
        Diagnostic& error =
            text == name ? program_.error(kNotMutable, place->span, "cannot {} `{}`, which is not `mut`", action, name)
                         : program_.error(kNotMutable, place->span, "cannot {} `{}`, because `{}` is not `mut`", action,
                                          text, name);
        error.label(local.span, "declared here").suggest("make it mutable", local.span, format("mut {}", name));
    }
}

void BodyChecker::report_read_only(const Expr& view, const Expr& place, std::string_view action) {
    const Ty type = solver_.resolve(view.type);
    if (type->has(kHasError)) return;
    const std::string_view what = is_lang(type, Lang::Uniform) ? "a uniform buffer, which is read-only"
                                  : is_lang(type, Lang::Push)  ? "a block of push constants, which is read-only"
                                                               : "a read-only view";
    Diagnostic& error = program_.error(kNotMutable, place.span, "cannot {} `{}`, because `{}` is {}", action,
                                       program_.sources.text(place.span), program_.sources.text(view.span), what);
    if (view.is(ExprKind::Local)) error.label(view.local->span, format("this is `{}`", name_of(type)));
    error.help(type->is(TyKind::View) ? format("make it `{}`", name_of(types_.view(type->target(), true)))
                                      : "copy it to a `mut` variable, or use a storage buffer, `&mut T`");
}

Expr* BodyChecker::check_borrow(const ast::BorrowExpr& syntax, Ty expected) {
    // Only a literal can use the hint: anything else may yet be dereferenced or unsized to fit.
    const ast::ExprKind kind = syntax.operand->kind;
    const bool is_literal = kind == ast::ExprKind::Array || kind == ast::ExprKind::Repeat ||
                            kind == ast::ExprKind::Tuple || kind == ast::ExprKind::Closure;
    const Ty hint = is_literal && expected != nullptr && expected->is(TyKind::View) ? expected->target() : nullptr;
    Expr* view = borrow(check(*syntax.operand, hint), syntax.is_mutable);
    view->span = syntax.span;
    return view;
}

bool BodyChecker::check_field_privacy(const FieldDef& field, const Def* type, Span span) {
    if (program_.observer != nullptr) program_.observer->named_field(span, field, type);
    if (is_visible(field.visible_in, scope_)) return true;
    Diagnostic& error = program_.error(kPrivate, span, "the field `{}` of `{}` is private", program_.text(field.name),
                                       program_.text(type->name));
    if (!type->is_library) error.label(field.span, "defined here").help("mark it `pub` to use it outside its module");
    return false;
}

void BodyChecker::report_unknown_field(DiagnosticCode code, Ty type, Def* variant, ast::Ident name) {
    program_.observe({Search::Kind::Field, name, scope_, variant});
    if (!name.name || type->has(kHasError) || (variant != nullptr && variant->field_syntax->has_errors)) return;
    const std::string_view text = program_.text(name.name);
    const bool is_variant = variant != nullptr && variant->is(DefKind::Variant);
    Diagnostic& error = program_.error(code, name.span, "`{}` has no field `{}`",
                                       is_variant ? std::string(program_.text(variant->name)) : name_of(type), text);
    if (code.id == kUnknownField.id && find_method(type, name).member.def != nullptr) {
        error.suggest("it is a method, so call it", name.span, format("{}()", text));
        return;
    }
    if (type->is(TyKind::Vector)) error.help("a vector's components are `xyzw` or `rgba`");
    if (variant == nullptr || !program_.is_worth_advising()) return;
    for (const ast::FieldDecl& declared : variant->field_syntax->list) {
        const ast::Attribute* condition = find_attribute(declared.attributes, sym::kCfg);
        if (declared.name.name != name.name || condition == nullptr) continue;
        error.label(condition->span, "this drops it").help("put the code that uses it under the same `#[cfg]`");
        return;
    }
    NearestName nearest(text);
    std::vector<std::string> names;
    for (const FieldDef& field : fields_of(program_, variant)) {
        if (!is_visible(field.visible_in, scope_)) continue;
        nearest.consider(program_.text(field.name));
        names.emplace_back(program_.text(field.name));
    }
    if (!nearest.advise(error, name.span) && !names.empty()) error.note("it has " + quoted_list(names));
}

Expr* BodyChecker::check_field(const ast::FieldExpr& syntax) {
    Expr* base = check(*syntax.base);
    Ty type = known_type(base);
    program_.observe({Search::Kind::Dot, syntax.name, scope_, nullptr, type});
    for (uint32_t step = 0; step < kMaxAutoderefSteps && syntax.name.name; ++step) {
        if (type->is(TyKind::Vector)) return check_swizzle(base, syntax);
        for (size_t i = 0; type->is(TyKind::Tuple) && i < type->args.size(); ++i) {
            if (program_.text(syntax.name.name) == std::to_string(i))
                return field_node(base, i, type->args[i], syntax.span);
        }
        const bool is_struct = type->is(TyKind::Adt) && type->def->is(DefKind::Struct);
        if (const FieldDef* field = is_struct ? field_named(program_, type->def, syntax.name.name) : nullptr) {
            check_field_privacy(*field, type->def, syntax.name.span);
            const auto index = static_cast<size_t>(field - fields_of(program_, type->def).data());
            return field_node(base, index, solver_.instantiate(field->type, type->args, syntax.span), syntax.span);
        }
        if (deref_type(type, base->span) == nullptr) {
            report_unknown_field(kUnknownField, type, is_struct ? type->def : nullptr, syntax.name);
            break;
        }
        base = deref(base);
        type = known_type(base);
    }
    return error_node(syntax.span);
}

Expr* BodyChecker::check_swizzle(Expr* vector, const ast::FieldExpr& syntax) {
    const Ty type = solver_.resolve(vector->type);
    const std::string_view letters = program_.text(syntax.name.name);
    const std::string_view* set = &kComponentSets[letters[0] >= 'w' ? 0 : 1];
    if (!std::ranges::all_of(letters, [&](char letter) { return lane_of(*set, letter) < set->size(); })) {
        if (letters.find_first_not_of("xyzwrgba") != std::string_view::npos) {
            report_unknown_field(kUnknownField, type, nullptr, syntax.name);
        } else {
            program_.error(kBadSwizzle, syntax.name.span, "the swizzle `{}` mixes `xyzw` with `rgba`", letters);
        }
        return error_node(syntax.span);
    }
    if (letters.size() > 4) {
        program_.error(kBadSwizzle, syntax.name.span, "the swizzle `{}` is too long: a vector has at most 4 components",
                       letters);
        return error_node(syntax.span);
    }
    // Every vector has two components, whatever its `N`.
    const size_t available = type->args[1]->is(TyKind::Value) ? type->args[1]->bits() : 2;
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < letters.size(); ++i) {
        const size_t lane = lane_of(*set, letters[i]);
        if (lane >= available) {
            program_.error(kBadSwizzle, syntax.name.span, "`{}` has no component `{}`", name_of(type), letters[i])
                .note(format("its components are `{}`", set->substr(0, available)));
            return error_node(syntax.span);
        }
        lanes |= ir::shuffle_bits(i, static_cast<uint32_t>(lane));
    }
    if (letters.size() == 1) return field_node(vector, lanes, type->scalar(), syntax.span);
    Expr* swizzle =
        node(ExprKind::Swizzle, syntax.span, types_.vector(type->scalar(), types_.value(size32(letters))), {vector});
    swizzle->value = lanes;
    return swizzle;
}

Expr* BodyChecker::check_index(const ast::IndexExpr& syntax) {
    Expr* base = check(*syntax.base);
    Ty type = known_type(base);
    const auto is_builtin = [&] { return type->is_sequence() || type->is(TyKind::Vector) || type->is(TyKind::Matrix); };
    const auto is_overloaded = [&] {
        return !type->is(TyKind::View) &&
               solver_.may_hold({types_.apply(TyKind::Trait, program_.lang(Lang::Index), Tys{type, solver_.fresh()})});
    };
    for (uint32_t step = 0;
         step < kMaxAutoderefSteps && !is_builtin() && !is_overloaded() && deref_type(type, base->span) != nullptr;
         ++step) {
        base = deref(base);
        type = known_type(base);
    }
    const auto* range = syntax.index->try_as<ast::RangeExpr>();
    const bool is_literal = syntax.index->kind == ast::ExprKind::Integer;
    Expr* index = range != nullptr && type->is_sequence()
                      ? check_range(*range, types_.u32)
                      : check(*syntax.index, is_builtin() && is_literal ? types_.u32 : nullptr);
    const Ty index_type = settle(index->type);
    if (type->is(TyKind::Error)) return error_node(syntax.span);

    if (type->is_sequence() && is_range(index_type)) {
        if (!index_type->args.empty())
            index = coerce(index, types_.apply(TyKind::Adt, index_type->def, Tys{types_.u32}));
        mark_borrowed(base);
        return node(ExprKind::Subslice, syntax.span, types_.slice(type->element()), {base, index});
    }
    const bool is_user_index = index_type->is(TyKind::Adt) && !index_type->def->is_library;
    if (is_builtin() && !(is_user_index && is_overloaded())) {
        const Ty element = type->is(TyKind::Matrix) ? types_.vector(type->scalar(), type->args[2]) : type->element();
        return node(ExprKind::Index, syntax.span, element, {base, coerce(index, types_.u32)});
    }
    if (!is_overloaded()) {
        program_.error(kNotIndexable, syntax.base->span, "`{}` cannot be indexed", name_of(type))
            .help(type->is(TyKind::Tuple)
                      ? "a tuple's fields are `.0`, `.1` and so on"
                      : "arrays, slices, vectors and matrices can, and types that implement `Index`");
        return error_node(syntax.span);
    }
    const Tys args{type, index_type};
    solver_.require({types_.apply(TyKind::Trait, program_.lang(Lang::Index), args)}, syntax.span);
    Expr* place =
        deref(call_node(lang_function(program_, Lang::Index, args), syntax.span, Exprs{borrow(base, false), index}));
    place->is_overloaded = true;
    return place;
}

}  // namespace umber::sema
