// The constructors of vectors and matrices, such as `vec4(p, 1.0)` and `mat3(m)`.
#include "frontend/sema/body/checker.h"

namespace umber::sema {

Expr* BodyChecker::check_compose(Ty type, Span span, Arguments syntax) {
    Exprs parts;
    bool has_errors = false;
    for (const ast::Expr* argument : syntax) {
        const bool is_literal = is_number_literal(*argument);
        parts.push_back(check(*argument, is_literal && type->is(TyKind::Vector) ? type->scalar() : nullptr));
        if (settle(parts.back()->type)->is(TyKind::View)) parts.back() = deref(parts.back());
        has_errors |= solver_.resolve(parts.back()->type)->has(kHasError);
    }
    Expr* value = has_errors                 ? nullptr
                  : type->is(TyKind::Vector) ? compose_vector(type, span, parts)
                                             : compose_matrix(type, span, parts);
    return value != nullptr ? value : node(ExprKind::Error, span, type, parts);
}

Expr* BodyChecker::compose_vector(Ty type, Span span, Exprs& parts) {
    Ty lanes = types_.value(0);
    for (Expr*& part : parts) {
        const Ty given = solver_.shallow(part->type);
        const Ty width = given->is(TyKind::Vector) ? given->args[1] : types_.value(1);
        part = coerce(part, types_.vector(type->scalar(), width));
        lanes = types_.arithmetic(ast::BinaryOp::Add, lanes, solver_.resolve(width));
    }
    if (lanes == types_.value(1)) return node(ExprKind::Splat, span, type, parts);
    if (!parts.empty() && solver_.unify(lanes, type->args[1])) return node(ExprKind::Compose, span, type, parts);
    Diagnostic& error = program_.error(kBadConstructor, span, "`{}` has {} components, but {} are given", name_of(type),
                                       name_of(type->args[1]), name_of(lanes));
    if (parts.size() == 1) error.help("a swizzle, such as `.xyz`, takes some of a vector's components");
    return nullptr;
}

Expr* BodyChecker::compose_matrix(Ty type, Span span, Exprs& parts) {
    const Ty columns = solver_.shallow(type->args[1]), rows = solver_.shallow(type->args[2]);
    const Ty first = parts.empty() ? types_.unit : solver_.resolve(parts[0]->type);
    if (parts.size() == 1 && first->is(TyKind::Matrix) && solver_.unify(first->scalar(), type->scalar())) {
        const auto covers = [](Ty larger, Ty smaller) {
            return larger == smaller ||
                   (larger->is(TyKind::Value) && smaller->is(TyKind::Value) && larger->value >= smaller->value);
        };
        if (covers(first->args[1], columns) && covers(first->args[2], rows))
            return node(ExprKind::Compose, span, type, parts);
        program_.error(kBadConstructor, span, "`{}` cannot be cut down to `{}`", name_of(first), name_of(type))
            .help("to make a matrix larger, give its columns");
        return nullptr;
    }
    const Ty count = types_.value(size32(parts)), column = types_.vector(type->scalar(), rows);
    // As in GLSL, the components may also be listed one by one, a column after another.
    if (rows->is(TyKind::Value) && types_.arithmetic(ast::BinaryOp::Multiply, columns, rows) == count) {
        for (Expr*& part : parts) part = coerce(part, type->scalar());
        Exprs grouped;
        for (size_t at = 0; at < parts.size(); at += rows->bits()) {
            grouped.push_back(node(ExprKind::Compose, span, column, List<Expr*>(parts).subspan(at, rows->bits())));
        }
        return node(ExprKind::Compose, span, type, grouped);
    }
    if (parts.size() < 2 || !solver_.unify(columns, count)) {
        Diagnostic& error =
            program_.error(kBadConstructor, span, "`{}` takes {} columns of type `{}`, or a larger matrix",
                           name_of(type), name_of(columns), name_of(column));
        if (parts.size() == 1) error.help(format("the identity is `{}::IDENTITY`", name_of(type)));
        return nullptr;
    }
    for (Expr*& part : parts) part = coerce(part, column);
    return node(ExprKind::Compose, span, type, parts);
}

}  // namespace umber::sema
