// Math functions, which serve scalars and vectors alike.
//
// A `#[math]` function is written over `vec<T, N>`. At a call, N is the width of the widest argument, or 1 if all are
// scalars, and scalars widen to it. Functions that share a name are told apart by their first parameter.
#include "frontend/sema/body/checker.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

/// Whether a math function declares a parameter as `vec<_, N>`.
bool is_widened(Ty param) {
    return param->is(TyKind::Vector) && param->args[1]->is(TyKind::Param) && param->args[1]->def->name == sym::kLanes;
}

}  // namespace

/// `lanes` is N. Null if no overload takes `subject`.
Ty BodyChecker::choose_overload(Def* first, Ty subject, Ty lanes) {
    for (Def* def = first; def != nullptr; def = def->same_name) {
        const Solver::Snapshot before = solver_.snapshot();
        const List<Ty> params = params_of(program_, def);
        Tys args = solver_.open_args(def);
        for (const Ty param : params) {
            if (is_widened(param)) args[param->args[1]->def->index] = lanes;
        }
        const bool widens =
            is_widened(params[0]) && (lanes == types_.value(1) || solver_.scalar_class(subject) != ScalarClass::None);
        if (solver_.match(widens ? params[0]->scalar() : params[0], args, subject, {})) {
            solver_.close_args(args);
            if (solver_.probe([&] { return solver_.assume_bounds(def, args); }))
                return types_.apply(TyKind::Function, def, args);
        }
        solver_.rollback(before);
    }
    return nullptr;
}

/// A math function that is passed by name, as in `fold(0, max)`, is chosen by the `Fn` bound that it must meet.
Ty BodyChecker::overload_for_bound(Ty function, Ty expected) {
    if (function->args.empty() || !solver_.is_unknown(function->args[0])) return function;
    solver_.solve_pending();
    const Ty params = solver_.expected_signature(expected).first;
    if (params == nullptr || !params->is(TyKind::Tuple) || params->args.empty()) return function;
    const Ty subject = solver_.resolve(params->args[0]);
    if (solver_.is_unknown(subject)) return function;
    const Ty chosen = choose_overload(*program_.math_functions.find(function->def->name.index), subject,
                                      subject->is(TyKind::Vector) ? subject->args[1] : types_.value(1));
    return chosen != nullptr ? chosen : function;
}

Expr* BodyChecker::check_math_call(Def* first, Span name, Span span, Expr* receiver, Arguments syntax) {
    Exprs arguments;
    if (receiver != nullptr) arguments.push_back(receiver);
    for (const ast::Expr* argument : syntax) arguments.push_back(check(*argument));
    Ty lanes = types_.value(1);
    bool has_errors = false;
    for (Expr*& argument : arguments) {
        Ty type = settle(argument->type);
        for (; type->is(TyKind::View); type = settle(argument->type)) argument = deref(argument);
        has_errors |= type->has(kHasError);
        if (type->is(TyKind::Vector) && lanes == types_.value(1)) lanes = type->args[1];
    }
    if (has_errors) return error_node(span);

    const size_t skipped = receiver != nullptr ? 1 : 0;
    const Ty function =
        arguments.empty() ? nullptr : choose_overload(first, solver_.resolve(arguments[0]->type), lanes);
    Def* def = function != nullptr ? function->def : first;
    program_.observe({def->name, name}, def);
    const List<Ty> params = params_of(program_, def);
    if (params.size() != arguments.size()) {
        report_argument_count(name, format("`{}`", program_.text(def->name)), params.size() - skipped, syntax.size(),
                              def);
        return error_node(span);
    }
    if (function == nullptr) {
        const Ty subject = solver_.resolve(arguments[0]->type);
        Diagnostic& error = program_.error(kUnsatisfiedBound, arguments[0]->span, "`{}` cannot take `{}`",
                                           program_.text(def->name), name_of(subject));
        for (Def* overload = first; overload != nullptr; overload = overload->same_name) {
            const List<Predicate> bounds = predicates_of(program_, overload);
            error.note(format("it takes `{}`{}", name_of(params_of(program_, overload)[0]),
                              bounds.empty() ? ""
                                             : format(" where `{}: {}`", name_of(bounds[0].subject->args[0]),
                                                      name_of(bounds[0].subject))));
        }
        if (program_.text(def->name) == "select") {
            error.help("the condition comes first: `select(mask, if_true, if_false)`");
        } else if (solver_.scalar_class(subject->scalar()) == ScalarClass::Integer) {
            error.help("convert it to a float with `as`");
        } else if (is_constant_block(subject)) {
            error.help("read the whole value with `*`");
        }
        return error_node(span);
    }
    solver_.require_bounds(def, function->args, name);
    for (size_t i = 0; i < params.size(); ++i) {
        arguments[i] =
            coerce_argument(arguments[i], solver_.instantiate(params[i], function->args, name), is_widened(params[i]));
    }
    solver_.solve_pending();
    return call_node(function, span, arguments);
}

}  // namespace umber::sema
