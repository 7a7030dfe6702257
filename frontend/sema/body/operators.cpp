// Operators and casts.
#include <algorithm>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {

Expr* BodyChecker::check_unary(const ast::UnaryExpr& syntax, Ty expected) {
    const bool is_negation = syntax.op == ast::UnaryOp::Negate;
    const ast::Expr& inner = without_parentheses(*syntax.operand);
    if (is_negation && is_number_literal(inner)) return check_number(inner, expected, true, syntax.span);

    Expr* operand = check(*syntax.operand);
    if (syntax.op == ast::UnaryOp::Deref) {
        const Ty type = known_type(operand);
        if (deref_type(type, syntax.span) != nullptr) {
            Expr* place = deref(operand);
            place->span = syntax.span;
            return place;
        }
        if (type->has(kHasError)) return error_node(syntax.span);
        Diagnostic& error = program_.error(kNotDereferenceable, syntax.span,
                                           "`{}` is not a view, so `*` cannot read through it", name_of(type));
        if (is_number_literal(inner)) error.help("there is no `**`: a power is `x.powi(2)` or `pow(x, y)`");
        return error_node(syntax.span);
    }
    const Ty type = settle(operand->type);
    if (type->is(TyKind::Never)) return operand;
    const Lang trait = is_negation ? Lang::Neg : Lang::Not;
    Ty result = builtin_unary(solver_, syntax.op, type);
    if (result == nullptr) {
        result = solver_.normalize(lang_projection(program_, trait, sym::kOutput, Tys{type}), syntax.span);
    }
    return node(is_negation ? ExprKind::Negate : ExprKind::Not, syntax.span, result, {operand});
}

Expr* BodyChecker::check_binary(const ast::BinaryExpr& syntax) {
    if (syntax.op == ast::BinaryOp::And || syntax.op == ast::BinaryOp::Or) {
        Expr* left = check_as(*syntax.left, types_.boolean);
        const bool diverged = diverges_;
        Expr* logic =
            node(ExprKind::Binary, syntax.span, types_.boolean, {left, check_as(*syntax.right, types_.boolean)});
        diverges_ = diverged;
        logic->op = syntax.op;
        return logic;
    }
    Expr* left = check(*syntax.left);
    return apply_binary(syntax.op, syntax.span, syntax.op_span, left,
                        check_right_operand(syntax.op, *left, *syntax.right));
}

/// Where the operator is sure to be built in, a literal takes its type from the left at once, and needs no variable.
Expr* BodyChecker::check_right_operand(ast::BinaryOp op, const Expr& left, const ast::Expr& syntax) {
    if (!is_number_literal(syntax)) return check(syntax);
    const Ty type = solver_.shallow(left.type);
    const bool is_builtin = op <= ast::BinaryOp::Remainder || (is_comparison(op) && type->is_number()) ||
                            (op <= ast::BinaryOp::BitXor && type->is_integer());
    return check(syntax, is_builtin ? type->scalar() : nullptr);
}

Expr* BodyChecker::apply_binary(ast::BinaryOp op, Span span, Span op_span, Expr* left, Expr* right) {
    const auto apply = [&](Ty result) {
        Expr* expr = node(ExprKind::Binary, span, result, {left, right});
        expr->op = op;
        return expr;
    };
    if (const Ty result = builtin_binary(solver_, op, left->type, right->type)) return apply(result);

    solver_.solve_pending();
    Ty left_type = solver_.resolve(left->type), right_type = solver_.resolve(right->type);
    if (left_type->is(TyKind::Never) || right_type->is(TyKind::Never)) return apply(types_.never);
    while (is_comparison(op) && left_type->is(TyKind::View) && right_type->is(TyKind::View)) {
        left = deref(left);
        right = deref(right);
        left_type = left_type->target();
        right_type = right_type->target();
    }
    if (const Ty result = builtin_binary(solver_, op, left_type, right_type)) return apply(result);
    const Tys args{left_type, right_type};
    if (!is_comparison(op))
        return apply(solver_.normalize(lang_projection(program_, trait_of_operator(op), sym::kOutput, args), op_span));
    if (is_numeric(solver_, left_type) && solver_.is_unknown(right_type)) solver_.unify(left_type, right_type);
    solver_.require({types_.apply(TyKind::Trait, program_.lang(trait_of_operator(op)), args)}, op_span);
    return apply(types_.boolean);
}

Expr* BodyChecker::check_cast(const ast::CastExpr& syntax) {
    const Ty type = resolve_type(*syntax.type);
    // A literal takes the type that it is cast to, so `4_000_000_000 as u64` is no `i32`.
    const ast::Expr* literal = &without_parentheses(*syntax.operand);
    const auto* unary = literal->try_as<ast::UnaryExpr>();
    const bool is_inverted = unary != nullptr && unary->op == ast::UnaryOp::Not;
    if (unary != nullptr && (is_inverted || (unary->op == ast::UnaryOp::Negate && !type->is(TyKind::Unsigned)))) {
        literal = &without_parentheses(*unary->operand);
    }
    Expr* operand = check(*syntax.operand);
    if (is_number_literal(*literal) && type->is_number()) solver_.unify(operand->type, type);
    if (type->is(TyKind::View)) return coerce(operand, type);
    return node(ExprKind::Cast, syntax.span, type, {operand});
}

/// Runs once the types are final.
void BodyChecker::check_cast_types(Expr& cast) {
    const Ty from = cast[0].type, to = cast.type;
    if (from->has(kHasError) || to->has(kHasError) || from == to || from->is(TyKind::Never)) return;
    const ScalarClass target = solver_.scalar_class(to->scalar());
    const bool is_shaped = from != from->scalar() || to != to->scalar();
    const bool has_same_shape =
        !is_shaped ||
        (from->kind == to->kind && std::equal(from->args.begin() + 1, from->args.end(), to->args.begin() + 1));
    if (is_numeric(solver_, from) && has_same_shape && target != ScalarClass::None && target != ScalarClass::Bool)
        return;

    const bool is_enum = from->is(TyKind::Adt) && from->def->is(DefKind::Enum);
    bool has_payload = false;
    for (Def* variant : is_enum ? variants_of(program_, from->def) : SmallVector<Def*>())
        has_payload |= !fields_of(program_, variant).empty();
    if (is_enum && !has_payload && !is_shaped && target == ScalarClass::Integer) return;

    Diagnostic& error = program_.error(kBadCast, cast.span, "cannot cast `{}` as `{}`", name_of(from), name_of(to));
    if (is_enum) {
        error.help(has_payload ? "only an enum without payloads is a number; use `match`"
                               : "cast it to an integer first");
    } else if (from->is(TyKind::View)) {
        error.help("read the value first, with `*`");
    } else if (target == ScalarClass::Bool && is_numeric(solver_, from)) {
        error.help(is_shaped ? "compare it with zero: `v.cmp_ne(0)`" : "compare it with zero: `x != 0`");
    } else if (is_shaped && is_numeric(solver_, from) && is_numeric(solver_, to)) {
        error.help("`as` converts each component and keeps their number; a constructor or a swizzle changes that");
    }
}

}  // namespace umber::sema
