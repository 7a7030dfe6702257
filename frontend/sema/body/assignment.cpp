// Assignment: plain, compound and destructuring.
#include <algorithm>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

bool is_rest(const ast::Expr& expr) {
    const auto* range = expr.try_as<ast::RangeExpr>();
    return range != nullptr && range->low == nullptr && range->high == nullptr;
}

bool is_destructuring(const ast::Expr& target) {
    using enum ast::ExprKind;
    return target.kind == Tuple || target.kind == Array || target.kind == Struct || target.kind == Underscore ||
           target.kind == Call;
}

}  // namespace

Expr* BodyChecker::check_assignee(const ast::Expr& syntax, bool is_read) {
    const Symbol name = as_word(without_parentheses(syntax));
    Local* whole = name ? find_local({name, without_parentheses(syntax).span}) : nullptr;
    const bool was_read = whole != nullptr && whole->is_read;
    Expr* place = check(syntax);
    if (whole != nullptr) whole->is_read = was_read || is_read;

    const Expr* root = place;
    while (root->is_place() && !root->is(ExprKind::Local) && !root->is(ExprKind::Deref)) root = root->operands[0];
    if (root->is(ExprKind::Constant)) {
        program_.error(kNotAssignable, syntax.span, "cannot assign to a constant")
            .help("declare a variable with `let mut`");
    } else if (!place->is_place() && !place->is(ExprKind::Error)) {
        program_.error(kNotAssignable, syntax.span, "this is a value, not a place that can be assigned");
    } else if (whole != nullptr && solver_.shallow(place->type)->is_mutable_view() &&
               (is_read || !(whole->is_mutable || whole->is_deferred))) {
        program_
            .error(kNotMutable, syntax.span, "cannot assign to `{}`, which is a view and not the value behind it",
                   program_.text(name))
            .suggest("write through it with `*`", syntax.span, format("*{}", program_.text(name)));
        return error_node(syntax.span);
    } else if (solver_.shallow(place->type)->is(TyKind::Slice)) {
        program_.error(kNotAssignable, syntax.span, "a slice cannot be assigned as a whole")
            .help("use `copy_from_slice`");
        return error_node(syntax.span);
    } else if (whole == nullptr || !whole->is_deferred || whole->is_mutable || is_read) {
        // A variable that is declared without a value may be assigned once, which `check_initialization` sees to.
        require_mutable(place, "assign to");
    }
    return place;
}

Expr* BodyChecker::check_assign(const ast::AssignExpr& syntax) {
    if (!syntax.is_compound && is_destructuring(without_parentheses(*syntax.target))) {
        Expr* value = check(*syntax.value);
        Exprs statements{node(ExprKind::Let, syntax.span, types_.unit, {value, nullptr})};
        Pattern* pattern = destructure(*syntax.target, value->type, statements);
        statements[0]->pattern = pattern;
        require_irrefutable(pattern, "an assignment");
        return node(ExprKind::Block, syntax.span, types_.unit, statements);
    }
    Expr* place = check_assignee(*syntax.target, syntax.is_compound);
    if (!syntax.is_compound)
        return node(ExprKind::Assign, syntax.span, types_.unit, {place, check_as(*syntax.value, place->type)});

    Expr* value = check_right_operand(syntax.op, *place, *syntax.value);
    const Ty type = settle(place->type), operand = settle(value->type);
    const Solver::Snapshot before = solver_.snapshot();
    const Ty result = type->is(TyKind::View) ? nullptr : builtin_binary(solver_, syntax.op, type, operand);
    if ((result == nullptr || !solver_.unify(result, type)) && !operand->is(TyKind::Never)) {
        solver_.rollback(before);
        solver_.require(
            {types_.apply(TyKind::Trait, program_.lang(trait_of_operator(syntax.op, true)), Tys{type, operand})},
            syntax.op_span);
    }
    Expr* assignment = node(ExprKind::CompoundAssign, syntax.span, types_.unit, {place, value});
    assignment->op = syntax.op;
    return assignment;
}

/// `(a, b.c) = v` is `let (t0, t1) = v; a = t0; b.c = t1;`. Gives the pattern and appends the assignments.
Pattern* BodyChecker::destructure(const ast::Expr& target, Ty type, Exprs& assignments) {
    const ast::Expr& syntax = without_parentheses(target);
    const Span span = syntax.span;
    const auto ignored = [&](Ty part) { return pattern_node(PatternKind::Wildcard, span, part); };
    if (syntax.kind == ast::ExprKind::Underscore) return ignored(type);
    if (!is_destructuring(syntax)) {
        Local* temporary = make_local({{}, span}, type);
        Expr* place = check_assignee(syntax, false);
        assignments.push_back(
            node(ExprKind::Assign, span, types_.unit, {place, coerce(use_local(temporary, span), place->type)}));
        return binding_pattern(temporary);
    }

    type = known_type(type, span);
    Ty constructor = nullptr;
    Arguments elements;
    if (const auto* tuple = syntax.try_as<ast::TupleExpr>()) elements = tuple->elements;
    if (const auto* array = syntax.try_as<ast::ArrayExpr>()) elements = array->elements;
    if (const auto* literal = syntax.try_as<ast::StructExpr>()) constructor = resolve_constructor(literal->path);
    if (const auto* call = syntax.try_as<ast::CallExpr>()) {
        const auto* callee = call->callee->try_as<ast::PathExpr>();
        constructor = callee != nullptr ? resolve_value(callee->path) : types_.unit;
        elements = call->arguments;
    }
    if (type->has(kHasError) || (constructor != nullptr && constructor->has(kHasError))) return ignored(types_.error);

    Tys types;
    bool fits = false;
    if (constructor != nullptr) {
        fits = constructor->is(TyKind::Function) && !constructor->def->is(DefKind::Function) &&
               solver_.unify(constructed_type(constructor), type);
        for (const FieldDef& field : fits ? fields_of(program_, constructor->def) : List<FieldDef>()) {
            types.push_back(solver_.instantiate(field.type, type->args, span));
        }
    } else if (syntax.kind == ast::ExprKind::Tuple) {
        fits = type->is(TyKind::Tuple);
        types.append(type->args);
    } else if (type->is(TyKind::Array) && type->args[1]->is(TyKind::Value) &&
               type->args[1]->bits() <= kMaxValueScalars) {
        fits = true;
        types.resize(type->args[1]->bits(), type->element());
    }
    const bool has_rest =
        std::any_of(elements.begin(), elements.end(), [](const ast::Expr* element) { return is_rest(*element); });
    if (!fits || (syntax.kind != ast::ExprKind::Struct &&
                  (has_rest ? elements.size() > types.size() + 1 : elements.size() != types.size()))) {
        program_.error(kNotAssignable, span, "a value of type `{}` cannot be assigned to this", name_of(type));
        return ignored(types_.error);
    }

    SmallVector<Pattern*> parts;
    for (const Ty part : types) parts.push_back(ignored(part));
    size_t next = 0;
    for (size_t i = 0; i < elements.size(); ++i) {
        if (is_rest(*elements[i])) {
            next = std::max(next, types.size() + i + 1 - elements.size());
        } else if (next < types.size()) {
            parts[next] = destructure(*elements[i], types[next], assignments);
            ++next;
        }
    }
    if (const auto* literal = syntax.try_as<ast::StructExpr>()) {
        for (const ast::FieldInit& init : literal->fields) {
            const FieldDef* field = field_named(program_, constructor->def, init.name.name);
            if (field == nullptr) report_unknown_field(kUnknownStructField, type, constructor->def, init.name);
            if (field == nullptr || !check_field_privacy(*field, type->def, init.name.span)) continue;
            const auto index = static_cast<size_t>(field - fields_of(program_, constructor->def).data());
            parts[index] = destructure(*init.value, types[index], assignments);
        }
    }
    Pattern* pattern =
        pattern_node(type->is(TyKind::Array) ? PatternKind::Sequence : PatternKind::Fields, span, type, parts);
    pattern->variant = constructor != nullptr ? constructor->def : nullptr;
    pattern->prefix = size32(parts);
    return pattern;
}

}  // namespace umber::sema
