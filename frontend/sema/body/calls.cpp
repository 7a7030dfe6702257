// Calls of functions, constructors and closures.
#include "frontend/sema/body/checker.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {

Expr* BodyChecker::check_call(const ast::CallExpr& syntax, Ty expected) {
    const auto* callee = syntax.callee->try_as<ast::PathExpr>();
    if (callee == nullptr || (as_word(*callee) && find_local(callee->path.segments[0].ident) != nullptr)) {
        return check_value_call(check(*syntax.callee), syntax);
    }
    const auto arguments = enabled(syntax.arguments);
    Ty constructed = nullptr;
    const ast::PathSegment& first = callee->path.segments[0];
    Def* named = as_word(*callee) ? lookup_value(first.ident) : nullptr;
    const auto check_overloaded = [&](const Def* overload) {
        return check_math_call(*program_.math_functions.find(overload->name.index), callee->span, syntax.span, nullptr,
                               arguments);
    };
    if (named != nullptr && named->is_math && first.arguments.empty() && !generics_of(program_, named).params.empty())
        return check_overloaded(named);
    const Ty function = as_word(*callee) ? resolve_plain_value(callee->path, named, &constructed)
                                         : resolve_value(callee->path, &constructed);
    if (constructed != nullptr) return check_compose(constructed, syntax.span, arguments);
    if (function->is(TyKind::Error)) return abandon_call(syntax.span, arguments);
    Def* def = function->def;
    if (!function->is(TyKind::Function) ||
        (!def->is(DefKind::Function) && def->field_syntax->style != ast::Fields::Style::Tuple)) {
        return check_value_call(value_node(function, callee->span), syntax);
    }
    // Unless a type or generic arguments have decided it already, the arguments choose a math function's overload.
    if (def->is_math && !function->args.empty() && solver_.is_unknown(function->args[0])) return check_overloaded(def);
    return finish_call(function, callee->span, syntax.span, nullptr, arguments, expected);
}

Expr* BodyChecker::finish_call(Ty function, Span name, Span span, Expr* receiver, Arguments syntax, Ty expected) {
    Def* def = function->def;
    const size_t skipped = receiver != nullptr ? 1 : 0;
    const List<Ty> declared = params_of(program_, def);
    if (declared.size() != skipped + syntax.size()) {
        report_argument_count(name, format("`{}`", program_.text(def->name)), declared.size() - skipped, syntax.size(),
                              def);
        solver_.poison(function);
        return abandon_call(span, syntax);
    }
    solver_.require_bounds(def, function->args, name);
    Tys params;
    for (const Ty param : declared) params.push_back(solver_.instantiate(param, function->args, name));
    const Ty result = solver_.instantiate(type_of(program_, def), function->args, name);
    Exprs arguments;
    if (receiver != nullptr) arguments.push_back(coerce(receiver, params[0]));
    // What the result must be can guide the arguments, unless a coercion may come between.
    if (expected != nullptr && result->has(kHasVariable) && !expected->is(TyKind::View) &&
        !expected->is(TyKind::Slice) && !expected->is(TyKind::Never) && !solver_.is_unknown(result)) {
        solver_.unify(result, expected);
    }
    arguments.append(check_arguments(syntax, List<Ty>(params).subspan(skipped), def));
    Expr* call = node(ExprKind::Call, span, result, arguments);
    call->reference = function;
    return call;
}

/// Closures go last, so that the other arguments have told them their parameters' types.
Exprs BodyChecker::check_arguments(Arguments syntax, List<Ty> params, const Def* callee) {
    const bool widens = callee != nullptr && callee->is_math;
    const bool is_shown = callee != nullptr && callee->is(DefKind::Function) && !callee->is_library;
    const auto written = is_shown ? callee->item->as<ast::FunctionItem>().params : List<ast::Param>();
    const size_t receivers = is_shown && callee->item->as<ast::FunctionItem>().has_self ? 1 : 0;
    const Declared outer = declared_;
    Exprs arguments(syntax.size(), nullptr);
    for (const bool closures : {false, true}) {
        for (size_t i = 0; i < syntax.size(); ++i) {
            if ((syntax[i]->kind == ast::ExprKind::Closure) != closures) continue;
            const Ty param = settle(params[i]);
            // `#[cfg]` may have dropped some.
            if (written.size() == syntax.size() + receivers)
                declared_ = {syntax[i], written[i + receivers].span, "for this parameter"};
            arguments[i] = coerce_argument(check(*syntax[i], widens ? nullptr : param), param, widens);
        }
    }
    declared_ = outer;
    solver_.solve_pending();
    return arguments;
}

Expr* BodyChecker::coerce_argument(Expr* argument, Ty param, bool widens) {
    param = solver_.resolve(param);
    if (!param->is(TyKind::Vector) || solver_.scalar_class(argument->type) == ScalarClass::None)
        return coerce(argument, param);
    // A scalar is a vector of one lane, where the number of lanes is still open.
    const bool is_open = solver_.is_unknown(param->args[1]);
    if ((!is_open && !widens) || !solver_.unify(argument->type, param->scalar())) return coerce(argument, param);
    if (is_open) solver_.unify(param->args[1], types_.value(1));
    return is_open ? argument : node(ExprKind::Splat, argument->span, param, {argument});
}

void BodyChecker::report_argument_count(Span span, const std::string& callee, size_t wanted, size_t given,
                                        const Def* def) {
    Diagnostic& error = program_.error(kArgumentCount, span, "{} takes {}, but {} given", callee,
                                       counted(wanted, "argument"), given == 1 ? "1 is" : format("{} are", given));
    if (def == nullptr) return;
    if (!def->is_library) error.label(def->span, "defined here");
    if (def->is_library && def->is(DefKind::Function)) {
        std::string params;
        for (const ast::Param& param : def->item->as<ast::FunctionItem>().params) {
            params.append(params.empty() ? "" : ", ").append(program_.sources.text(param.span));
        }
        error.note(format("it is `{}({})`", program_.text(def->name), params));
        const std::string_view name = program_.text(def->name);
        if (given == wanted + 1 && name == "atan") error.help("the arctangent of `y / x` is `atan2(y, x)`");
        if (given + 1 == wanted && name == "log") error.help("the natural logarithm is `ln`");
        if (given > wanted && def->is_member_of(DefKind::Impl) && is_lang(type_of(program_, def->parent), Lang::Atomic))
            error.help(
                "an atomic operation takes no `Ordering`; for one that is not relaxed, write `.ordered(AcqRel)` before "
                "it");
    }
}

/// Checks the arguments of a call that is wrong in itself, for the mistakes of their own.
Expr* BodyChecker::abandon_call(Span span, Arguments syntax) {
    for (const ast::Expr* argument : syntax) check_as(*argument, types_.error);
    return error_node(span);
}

Expr* BodyChecker::check_value_call(Expr* callee, const ast::CallExpr& syntax) {
    const auto written = enabled(syntax.arguments);
    Ty type = known_type(callee);
    for (; type->is(TyKind::View); type = known_type(callee)) callee = deref(callee);
    if (type->is(TyKind::Error)) return abandon_call(syntax.span, written);

    const Tys args{type, solver_.fresh()};
    const auto has = [&](Lang trait) {
        return solver_.select(types_.apply(TyKind::Trait, program_.lang(trait), args)).verdict == Verdict::Holds;
    };
    const bool mutates = !has(Lang::Fn) && has(Lang::FnMut);
    const Ty params = has(Lang::FnOnce) ? solver_.shallow(args[1]) : types_.error;
    if (!params->is(TyKind::Tuple)) {
        if (!type->has(kHasError) && !solver_.has_broken_bounds()) {
            Diagnostic& error = program_.error(kNotCallable, callee->span, "`{}` is not a function", name_of(type));
            if (callee->is(ExprKind::Local))
                error.label(callee->local->span, "this variable hides any function of the same name");
        }
        return abandon_call(syntax.span, written);
    }
    if (params->args.size() != written.size()) {
        report_argument_count(callee->span, "this function", params->args.size(), written.size(), nullptr);
        return abandon_call(syntax.span, written);
    }
    if (mutates) require_mutable(callee, "call");
    Exprs operands{callee};
    operands.append(check_arguments(written, params->args, nullptr));
    return node(ExprKind::CallValue, syntax.span,
                solver_.normalize(lang_projection(program_, Lang::FnOnce, sym::kOutput, args), syntax.span), operands);
}

}  // namespace umber::sema
