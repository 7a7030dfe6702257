// The conversions that happen by themselves: `!` to anything, and between views.
#include "frontend/sema/body/checker.h"
#include "frontend/sema/numeric.h"

namespace umber::sema {

namespace {

/// Whether what is written at `span` is the value of `expr`, or of one of its branches.
bool gives_value(const ast::Expr& expr, Span span) {
    if (expr.span == span) return true;
    if (const auto* inner = expr.try_as<ast::ParenExpr>()) return gives_value(*inner->inner, span);
    if (const auto* block = expr.try_as<ast::BlockExpr>(); block != nullptr && !block->statements.empty()) {
        const auto* last = block->statements.back()->try_as<ast::ExprStmt>();
        return last != nullptr && !last->has_semicolon && gives_value(*last->value, span);
    }
    if (const auto* choice = expr.try_as<ast::IfExpr>(); choice != nullptr && choice->otherwise != nullptr) {
        for (const ast::IfExpr::Branch& branch : choice->branches) {
            if (gives_value(*branch.body, span)) return true;
        }
        return gives_value(*choice->otherwise, span);
    }
    const auto* match = expr.try_as<ast::MatchExpr>();
    for (const ast::MatchArm& arm : match != nullptr ? match->arms : List<ast::MatchArm>()) {
        if (gives_value(*arm.body, span)) return true;
    }
    return false;
}

}  // namespace

Expr* BodyChecker::check_declared(Declared declared, Ty type) {
    const Declared outer = std::exchange(declared_, declared);
    Expr* value = check_as(*declared.value, type);
    declared_ = outer;
    return value;
}

Expr* BodyChecker::coerce_distinct(Expr* expr, Ty type) {
    if (Expr* coerced = try_coerce(expr, type)) return coerced;
    report_mismatch(*expr, type);
    solver_.poison(expr->type);
    return node(ExprKind::Error, expr->span, type, {expr});
}

Expr* BodyChecker::try_coerce(Expr* expr, Ty type) {
    const Ty wanted = solver_.shallow(type);
    Ty found = solver_.shallow(expr->type);
    if (found == wanted) return expr;
    if (found->is(TyKind::Never)) {
        if (solver_.is_unknown(wanted)) diverging_variables_.push_back(wanted);
        return expr;
    }
    if (frame_->closure != nullptr && frame_->result != nullptr && wanted == solver_.shallow(frame_->result))
        solver_.infer_one_lane(wanted, found);
    if (wanted->is(TyKind::View)) found = settle(found);
    if (!found->is(TyKind::View) || !wanted->is(TyKind::View)) return solver_.unify(found, wanted) ? expr : nullptr;
    if (wanted->is_mutable_view() && !found->is_mutable_view()) return nullptr;

    const Ty goal = solver_.shallow(wanted->target());
    Ty target = solver_.resolve(found->target());
    for (uint32_t derefs = 0; target != nullptr && derefs < kMaxAutoderefSteps; ++derefs) {
        const bool unsizes = target->is(TyKind::Array) && goal->is(TyKind::Slice);
        if (unsizes ? solver_.unify(target->element(), goal->element()) : solver_.unify(target, goal)) {
            if (derefs > 0) {
                for (uint32_t step = 0; step <= derefs; ++step) expr = deref(expr);
                expr = borrow(expr, wanted->is_mutable_view());
            }
            if (unsizes) return node(ExprKind::Unsize, expr->span, wanted, {expr});
            return derefs > 0 || found->value == wanted->value ? expr
                                                               : node(ExprKind::Retype, expr->span, wanted, {expr});
        }
        target = deref_type(target, expr->span);
    }
    return nullptr;
}

Diagnostic& BodyChecker::report_mismatch(const Expr& expr, Ty wanted) {
    const Ty found = solver_.resolve(expr.type);
    wanted = solver_.resolve(wanted);
    const std::string text(program_.sources.text(expr.span)), found_name = name_of(found),
                                                              wanted_name = name_of(wanted);
    Diagnostic& error =
        program_.error(kMismatchedTypes, expr.span, "expected `{}`, found `{}`", wanted_name, found_name);
    error.label(format("this is `{}`", found_name));
    if (declared_.value != nullptr && program_.is_worth_advising() && gives_value(*declared_.value, expr.span)) {
        if (declared_.type) {
            error.label(declared_.type, std::string(declared_.label));
        } else if (frame_->closure == nullptr) {
            error.help(format("to return it, give the function a result: `-> {}`", found_name));
        }
    }
    const auto fits = [&](Ty a, Ty b) { return solver_.probe([&] { return solver_.unify(a, b); }); };
    const auto fits_view = [&](Ty target) {
        const bool unsizes = target->is(TyKind::Array) && wanted->target()->is(TyKind::Slice);
        return unsizes ? fits(target->element(), wanted->target()->element()) : fits(target, wanted->target());
    };
    if (found->is(TyKind::Closure) && wanted->is(TyKind::Closure)) {
        error.note("each closure has a type of its own, so one cannot be chosen at run time")
            .help("call them in the branches instead, or test inside one closure");
    } else if (found->is(TyKind::Function) && wanted->is(TyKind::Function)) {
        error.note("each function has a type of its own, so one cannot be chosen at run time");
    } else if (found_name == wanted_name) {
        error.note("these are different types with the same name");
    } else if (wanted->is(TyKind::View) && fits_view(found)) {
        error.suggest("pass a view of it", expr.span, (wanted->is_mutable_view() ? "&mut " : "&") + text);
    } else if (wanted->is_mutable_view() && expr.is(ExprKind::Borrow) && text.starts_with('&') &&
               fits_view(found->target())) {
        error.suggest("make the view mutable", expr.span, "&mut " + text.substr(1));
    } else if ((found->is(TyKind::View) || is_constant_block(found)) && fits(found->target(), wanted)) {
        error.suggest("read the value", expr.span, "*" + text);
    } else if (is_lang(wanted, Lang::Option) && fits(found, wanted->args[0])) {
        error.suggest("wrap it", expr.span, format("Some({})", text));
    } else if (is_lang(wanted, Lang::Result) && fits(found, wanted->args[0])) {
        error.suggest("wrap it", expr.span, format("Ok({})", text));
    } else if ((is_lang(found, Lang::Option) || is_lang(found, Lang::Result)) && fits(found->args[0], wanted)) {
        error.help("take the value out with `match`, `if let`, `?` or `unwrap_or`");
    } else if (is_lang(found, Lang::Option) && fits(strip_view(solver_, found->args[0]), wanted)) {
        error.help("take the value out with `if let`, or with `.copied()` and then `?` or `unwrap_or`");
    } else if (is_lang(found, Lang::Atomic) && fits(found->args[0], wanted)) {
        error.suggest("read the atomic", expr.span, text + ".load()");
    } else if (expr.is(ExprKind::Assign) && wanted->is(TyKind::Bool)) {
        error.help("`=` assigns; `==` compares");
    } else {
        advise_conversion(solver_, error, found, wanted, expr.span);
    }
    return error;
}

BodyChecker::Merge BodyChecker::begin_merge(Ty expected) const {
    return {expected != nullptr && !solver_.is_unknown(expected) ? expected : nullptr};
}

Expr* BodyChecker::merge_branch(Merge& merge, Expr* branch) {
    if (solver_.shallow(branch->type)->is(TyKind::Never)) return branch;
    merge.has_value = true;
    if (merge.type == nullptr) {
        merge.type = branch->type;
        merge.first = branch->span;
        return branch;
    }
    if (Expr* coerced = try_coerce(branch, merge.type)) return coerced;
    const Expr* value = branch;
    while (value->is(ExprKind::Block) && !value->operands.empty() && value->operands.back()->type == value->type) {
        value = value->operands.back();
    }
    Diagnostic& error = report_mismatch(*value, merge.type);
    if (merge.first) error.label(merge.first, format("this branch is `{}`", name_of(merge.type)));
    return node(ExprKind::Error, branch->span, merge.type, {branch});
}

}  // namespace umber::sema
