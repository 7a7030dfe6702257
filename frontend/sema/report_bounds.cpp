// Says why a bound does not hold, in the words of what the programmer wrote.
#include "frontend/sema/describe.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"
#include "frontend/sema/tree.h"

namespace umber::sema {
namespace {

std::string call_failure(Solver& solver, Ty trait) {
    Program& program = solver.program();
    const Ty self = trait->args[0], wanted = trait->args[1];
    const auto name = [&](Ty type) { return describe(program, type, &solver); };
    if (!self->is(TyKind::Closure) && !self->is(TyKind::Function)) {
        return format("expected a function or closure that is `{}`, found `{}`", name(trait), name(self));
    }
    const Closure* closure = self->def->closure;
    if (closure != nullptr && closure->mutates && trait->def->lang == Lang::Fn) {
        return format("this closure changes what it captures, so it is `FnMut` and not `{}`", name(trait));
    }
    const Ty params = closure != nullptr ? closure->param_types : program.types.tuple(params_of(program, self->def));
    const std::string_view what = closure != nullptr ? "closure" : "function";
    if (params->args.size() != wanted->args.size()) {
        return format("expected a {} that takes {}, but this one takes {}", what,
                      counted(wanted->args.size(), "argument"), params->args.size());
    }
    return format("expected a {} whose parameters are `{}`, found `{}`", what, name(wanted), name(params));
}

void advise(Program& program, Solver& solver, Ty trait, Diagnostic& error) {
    const Ty self = trait->args[0];
    const Lang lang = trait->def->lang;
    const std::string bound = describe(program, trait, &solver);
    if (self->is(TyKind::Param) && self->def->name) {
        error.help(format("add the bound `{}: {}`", program.text(self->def->name), bound));
    } else if (self->is(TyKind::Adt) && !self->def->is_library && lang >= Lang::PartialEq && lang <= Lang::Default) {
        error.help(
            format("put `#[derive({})]` on `{}`", program.text(trait->def->name), program.text(self->def->name)));
    } else if (strip_view(solver, self)->is(TyKind::Float) && (lang == Lang::Ord || lang == Lang::Eq)) {
        error.help("floats have NaN, and so no total order: compare with `partial_cmp` or `total_cmp`");
    } else if (is_constant_block(strip_view(solver, self))) {
        error.help("read the whole value with `*`, or view it with `&*`");
    } else if (lang == Lang::Int && solver.scalar_class(self) == ScalarClass::Float) {
        error.help("to step through floats, count with an integer and convert it with `as`");
    } else if (self->is(TyKind::Vector) && lang >= Lang::Scalar && lang <= Lang::Float) {
        error.help("a function over scalars and vectors takes `vec<T, N>`");
    }
}

}  // namespace

void Solver::report(const Obligation& obligation) {
    const auto name = [&](Ty type) { return describe(program_, type, this); };
    Ty subject = obligation.predicate.subject;
    const Ty wanted = obligation.predicate.equals;
    if (subject->is(TyKind::Projection)) {
        Ty actual = nullptr;
        if (project(subject, actual) == Verdict::Holds) {
            const bool is_result = subject->def->parent->lang == Lang::FnOnce;
            program_.error(kMismatchedTypes, obligation.span, "expected {} `{}`, found `{}`",
                           is_result ? "the function to return" : format("`{}` to be", name(subject)), name(wanted),
                           name(actual));
            return;
        }
        subject = types_.apply(TyKind::Trait, subject->def->parent, subject->args);
    } else if (wanted != nullptr) {
        program_.error(kMismatchedTypes, obligation.span, "expected the constant `{}`, found `{}`", name(wanted),
                       name(subject));
        return;
    }
    // A bound, its supertraits and their associated types fail together, and are one mistake.
    const std::pair failure(obligation.span, subject->args[0]);
    if (std::exchange(last_reported_, failure) == failure) return;

    const Lang lang = subject->def->lang;
    if (obligation.origin == nullptr && report_operator_failure(*this, subject, obligation.span)) return;
    const std::string self = name(subject->args[0]);
    Diagnostic& error = program_.diagnostics.report(
        kUnsatisfiedBound, obligation.span,
        lang >= Lang::FnOnce && lang <= Lang::Fn ? call_failure(*this, subject)
        : lang == Lang::IntoIterator             ? format("`{}` is not an iterator, an array, a slice or a range", self)
                                     : format("the trait `{}` is not implemented for `{}`", name(subject), self));
    if (deepest_failure_ != nullptr && deepest_failure_->args[0] != subject->args[0]) {
        error.note(format("because `{}` is not implemented for `{}`", name(deepest_failure_),
                          name(deepest_failure_->args[0])));
        subject = deepest_failure_;
    }
    if (obligation.origin != nullptr && obligation.origin->name) {
        const std::string reason = format("required by a bound of `{}`", program_.text(obligation.origin->name));
        obligation.origin->is_library ? error.note(reason) : error.label(obligation.origin->span, reason);
    }
    advise(program_, *this, subject, error);
}

}  // namespace umber::sema
