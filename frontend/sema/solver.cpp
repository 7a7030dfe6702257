#include "frontend/sema/solver.h"

#include <algorithm>

#include "frontend/sema/constants.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {

Ty Solver::normalize_at(Ty type, Span span) {
    const Span outer = std::exchange(span_, span);
    type = normalize(type);
    span_ = outer;
    return type;
}

Ty Solver::normalize(Ty type) {
    if (!type->has(kHasAlias)) return type;
    type = types_.map(type, [&](Ty arg) { return normalize(arg); });
    if (type->is(TyKind::Const)) return normalize_constant(resolve(type));
    if (!type->is(TyKind::Projection)) return type;
    Ty result = nullptr;
    if (project(resolve(type), result) == Verdict::Holds) return result;
    result = fresh();
    pending_.push_back({{type, result}, span_, origin_});
    return result;
}

Ty Solver::normalize_constant(Ty constant) {
    const DependencyGuard guard(program_, constant->def->span);
    if (constant->def->is_member_of(DefKind::Trait)) {
        const Selection selection = select(types_.apply(TyKind::Trait, constant->def->parent, constant->args));
        if (selection.verdict != Verdict::Holds || selection.source != Selection::Source::Impl) return constant;
        Def* own = find_member(program_, selection.impl, constant->def->name, Namespace::Value);
        if (own != nullptr && !own->is(DefKind::Const)) return types_.error;
        if (own != nullptr) constant = types_.apply(TyKind::Const, own, resolve(selection.result)->args);
    }
    const Ty unfolded = unfold_constant(program_, constant);
    return unfolded->is(TyKind::Const) && unfolded->def == constant->def ? unfolded : normalize(unfolded);
}

Predicate Solver::normalize(Predicate predicate) {
    return {types_.map(predicate.subject, [&](Ty arg) { return normalize(arg); }),
            predicate.equals != nullptr ? normalize(predicate.equals) : nullptr};
}

Verdict Solver::project(Ty projection, Ty& result) {
    result = types_.error;
    if (projection->has(kHasError)) return Verdict::Holds;
    if (const Selection* known = find_settled(projection)) {
        result = known->result;
        return Verdict::Holds;
    }
    const Mark before = mark();
    Selection selection = select(types_.apply(TyKind::Trait, projection->def->parent, projection->args));
    if (selection.verdict != Verdict::Holds) return selection.verdict;
    switch (selection.source) {
        case Selection::Source::Builtin: result = selection.result; break;
        case Selection::Source::Assumed:
            result = projection = resolve(projection);
            for (const Predicate& assumed : assumptions_about(projection->args[0])) {
                if (assumed.subject == projection) result = assumed.equals;
            }
            break;
        case Selection::Source::Impl: {
            const DependencyGuard guard(program_, span_);
            Def* own = find_member(program_, selection.impl, projection->def->name, Namespace::Type);
            const Ty declared = type_of(program_, own != nullptr ? own : projection->def);
            result = normalize(types_.substitute(declared, own != nullptr ? selection.result->args : projection->args));
            break;
        }
    }
    selection.result = result;
    if (result != nullptr) settle(projection, selection, before);
    return Verdict::Holds;
}

Verdict Solver::solve(Predicate predicate) {
    const Ty subject = resolve(predicate.subject);
    if (subject->has(kHasError)) {
        poison(subject);
        if (predicate.equals != nullptr) poison(predicate.equals);
        return Verdict::Holds;
    }
    if (predicate.equals == nullptr) return select(subject).verdict;

    Ty actual = nullptr, wanted = predicate.equals;
    if (subject->is(TyKind::Projection)) {
        if (const Verdict verdict = project(subject, actual); verdict != Verdict::Holds) return verdict;
        if (subject->def->parent->lang == Lang::FnOnce) infer_one_lane(wanted, actual);
    } else {
        actual = normalize(subject);
        wanted = normalize(resolve(wanted));
        const auto must_wait = [](Ty constant) {
            return constant->has(kHasVariable) && !constant->is(TyKind::Variable);
        };
        if (must_wait(actual) || must_wait(wanted)) return Verdict::Ambiguous;
    }
    return unify(actual, wanted) ? Verdict::Holds : Verdict::Fails;
}

bool Solver::solve_or_queue(Predicate predicate) {
    predicate = normalize(predicate);
    const Verdict verdict = solve(predicate);
    if (verdict == Verdict::Ambiguous) pending_.push_back({predicate, span_, origin_});
    if (verdict == Verdict::Fails && deepest_failure_ == nullptr && predicate.equals == nullptr) {
        deepest_failure_ = resolve(predicate.subject);
    }
    return verdict != Verdict::Fails;
}

/// Decides the commonest bounds, such as `T: Float` of a number, without making their types.
bool Solver::plainly_holds(Predicate bound, List<Ty> args) {
    if (!bound.subject->is(TyKind::Trait) || !bound.subject->args[0]->is(TyKind::Param)) return false;
    const Lang trait = bound.subject->def->lang;
    if (trait < Lang::Scalar || trait > Lang::Float) return false;
    const Ty self = shallow(types_.substitute(bound.subject->args[0], args));
    if (self->has(kHasAlias)) return false;
    switch (scalar_class(self)) {
        case ScalarClass::Integer: return trait != Lang::Float;
        case ScalarClass::Float: return trait != Lang::Int;
        case ScalarClass::Number: return trait == Lang::Scalar;
        default: return false;
    }
}

bool Solver::assume_bounds(Def* def, List<Ty> args) {
    for (const Predicate& bound : requirements_of(program_, def)) {
        if (!plainly_holds(bound, args) && !solve_or_queue(substitute(types_, bound, args))) return false;
    }
    return true;
}

bool Solver::may_hold(Predicate predicate) {
    return probe([&] { return solve_or_queue(predicate); });
}

void Solver::require(Predicate predicate, Span span, const Def* origin) {
    const Span outer = std::exchange(span_, span);
    // Ahead of what normalising queues, so that the bound itself is the one reported.
    const size_t place = pending_.size();
    pending_.push_back({predicate, span, origin});
    predicate = normalize(predicate);
    pending_[place].predicate = predicate;
    span_ = outer;
}

void Solver::require_bounds(Def* def, List<Ty> args, Span span) {
    if (args.empty()) return;
    for (const Predicate& bound : requirements_of(program_, def)) {
        if (!plainly_holds(bound, args)) require(substitute(types_, bound, args), span, def);
    }
}

void Solver::require_well_formed(Ty type, Span span) {
    if (type->is(TyKind::Adt)) require_bounds(type->def, type->args, span);
    for (const Ty arg : type->args) {
        if (!arg->args.empty()) require_well_formed(arg, span);
    }
}

void Solver::solve_queue() {
    for (size_t bindings = SIZE_MAX; bindings != bound_.size() && !pending_.empty();) {
        bindings = bound_.size();
        // Those that only mention older variables are as stuck as they were.
        const uint32_t oldest = std::exchange(oldest_bound_, kNoneBound);
        const auto is_unchanged = [&](const Obligation& obligation) { return obligation.variables <= oldest; };
        auto kept = static_cast<size_t>(std::partition_point(pending_.begin(), pending_.end(), is_unchanged) -
                                        pending_.begin());
        // Solving may queue more, which this loop then reaches too.
        for (size_t i = kept; i < pending_.size(); ++i) {
            Obligation obligation = pending_[i];
            Predicate& predicate = obligation.predicate;
            predicate = {resolve(predicate.subject), predicate.equals != nullptr ? resolve(predicate.equals) : nullptr};
            span_ = obligation.span;
            origin_ = obligation.origin;
            deepest_failure_ = nullptr;
            const bool is_stuck = std::exchange(obligation.last_attempt, predicate) == predicate;
            obligation.variables = is_stuck
                                       ? std::max(obligation.variables, kept > 0 ? pending_[kept - 1].variables : 0)
                                       : size32(variables_);
            const Verdict verdict = is_stuck ? Verdict::Ambiguous : solve(predicate);
            if (verdict == Verdict::Ambiguous) pending_[kept++] = obligation;
            if (verdict != Verdict::Fails) continue;
            report(obligation);
            poison(predicate.subject);
            if (predicate.equals != nullptr) poison(predicate.equals);
        }
        pending_.resize(kept);
    }
    span_ = {};
    origin_ = nullptr;
}

Span Solver::finish() {
    solve_pending();
    for (size_t i = 0; i < variables_.size(); ++i) {
        const Variable variable = variables_[i];
        if (variable.value != nullptr || variable.kind == VariableKind::Any) continue;
        bind(types_.variable(i), variable.kind == VariableKind::Integer ? types_.i32 : types_.f32);
    }
    // A closure's signature can change while the predicate that mentions it does not.
    for (Obligation& obligation : pending_) obligation.last_attempt = {};
    oldest_bound_ = 0;
    solve_pending();
    return pending_.empty() ? Span() : pending_[0].span;
}

std::pair<Ty, Ty> Solver::expected_signature(Ty variable) {
    Ty params = nullptr, result = nullptr;
    for (const Obligation& obligation : pending_) {
        const Ty subject = obligation.predicate.subject;
        if (!subject->is(TyKind::Trait) && !subject->is(TyKind::Projection)) continue;
        const Lang trait = (subject->is(TyKind::Trait) ? subject->def : subject->def->parent)->lang;
        if (trait < Lang::FnOnce || trait > Lang::Fn || shallow(subject->args[0]) != shallow(variable)) continue;
        params = shallow(subject->args[1]);
        if (obligation.predicate.equals != nullptr) result = obligation.predicate.equals;
    }
    return {params, result};
}

}  // namespace umber::sema
