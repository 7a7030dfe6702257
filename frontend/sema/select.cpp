// Decides why a type has a trait: the language says so, a bound promises it, or an impl provides it.
#include <algorithm>

#include "frontend/sema/attributes.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"
#include "frontend/sema/tree.h"

namespace umber::sema {
namespace {

constexpr Selection kFails{Verdict::Fails}, kAmbiguous{Verdict::Ambiguous};

Selection builtin(Ty output = nullptr) { return {Verdict::Holds, Selection::Source::Builtin, nullptr, output}; }

bool is_between(Lang trait, Lang first, Lang last) { return trait >= first && trait <= last; }

bool is_abstract(Ty type) {
    return type->is(TyKind::Param) || type->is(TyKind::Projection) || type->is(TyKind::Opaque);
}

/// A cheap test that passes over most impls without making variables.
bool cannot_match(Ty pattern, Ty type) {
    if (pattern->kind >= TyKind::Projection && !pattern->is(TyKind::Trait)) return false;
    if (type->is(TyKind::Variable) || pattern->is(TyKind::Error) || type->is(TyKind::Error)) return false;
    if (pattern->kind != type->kind || pattern->def != type->def || pattern->value != type->value ||
        pattern->args.size() != type->args.size()) {
        return true;
    }
    for (size_t i = 0; i < type->args.size(); ++i) {
        if (cannot_match(pattern->args[i], type->args[i])) return true;
    }
    return false;
}

}  // namespace

void Solver::elaborate(Predicate predicate, std::vector<Predicate>& into) {
    if (std::find(into.begin(), into.end(), predicate) != into.end()) return;
    if (into.size() == kMaxBounds) throw LimitExceeded{format("an item's bounds imply more than {}", kMaxBounds)};
    into.push_back(predicate);
    const Ty trait = predicate.subject;
    if (!trait->is(TyKind::Trait)) return;
    const DependencyGuard guard(program_, trait->def->span);
    for (const Predicate& implied : predicates_of(program_, trait->def)) {
        elaborate(substitute(types_, implied, trait->args), into);
    }
}

const std::vector<Predicate>& Solver::environment() {
    if (environment_) return *environment_;
    std::vector<Predicate> assumed;
    if (owner_ != nullptr) {
        for (const Predicate& bound : requirements_of(program_, owner_)) elaborate(bound, assumed);
    }
    // The bounds are normalised under themselves, as they were written.
    environment_ = assumed;
    const Snapshot before = snapshot();
    for (size_t i = 0; i < assumed.size(); ++i) {
        const Predicate normal = normalize(assumed[i]);
        const Predicate known{resolve(normal.subject), normal.equals != nullptr ? resolve(normal.equals) : nullptr};
        const bool is_settled =
            !known.subject->has(kHasVariable) && (known.equals == nullptr || !known.equals->has(kHasVariable));
        if (is_settled) (*environment_)[i] = known;
    }
    rollback(before);
    return *environment_;
}

void Solver::assume(Predicate predicate) {
    std::vector<Predicate> assumed = environment();
    const Predicate normal = normalize(predicate);
    elaborate({resolve(normal.subject), normal.equals != nullptr ? resolve(normal.equals) : nullptr}, assumed);
    environment_ = std::move(assumed);
}

bool Solver::has_broken_bounds() {
    const std::vector<Predicate>& assumed = environment();
    return std::any_of(assumed.begin(), assumed.end(),
                       [](const Predicate& bound) { return bound.subject->has(kHasError); });
}

SmallVector<Predicate> Solver::assumptions_about(Ty self) {
    SmallVector<Predicate> found;
    if (self->has(kHasParam)) {
        for (const Predicate& assumed : environment()) {
            if (!assumed.subject->args.empty() && !cannot_match(assumed.subject->args[0], self) &&
                (assumed.subject->args[0] == self || self->has(kHasVariable))) {
                found.push_back(assumed);
            }
        }
    }
    if (!self->is(TyKind::Projection) && !self->is(TyKind::Opaque)) return found;
    std::vector<Predicate> promised;
    for (const Predicate& bound : predicates_of(program_, self->def))
        elaborate(substitute(types_, bound, self->args), promised);
    const DependencyGuard guard(program_, span_);
    const auto normal = [&](Ty type) { return type == self ? type : resolve(normalize(type)); };
    for (const Predicate& bound : promised) {
        if (bound.subject->args.empty() || bound.subject->args[0] != self) continue;
        const Predicate known{types_.map(bound.subject, normal),
                              bound.equals != nullptr ? normal(bound.equals) : nullptr};
        if (std::find(found.begin(), found.end(), known) == found.end()) found.push_back(known);
    }
    return found;
}

ScalarClass Solver::other_scalar_class(Ty type) {
    type = shallow(type);
    if (type->is(TyKind::Bool)) return ScalarClass::Bool;
    if (type->is_integer()) return ScalarClass::Integer;
    if (type->is(TyKind::Float)) return ScalarClass::Float;
    if (type->is(TyKind::Variable)) {
        const VariableKind kind = kind_of(type);
        return kind == VariableKind::Integer ? ScalarClass::Integer
               : kind == VariableKind::Float ? ScalarClass::Float
                                             : ScalarClass::None;
    }
    if (!is_abstract(type)) return ScalarClass::None;
    ScalarClass found = ScalarClass::None;
    for (const Predicate& assumed : assumptions_about(resolve(type))) {
        const Lang trait = assumed.subject->def->lang;
        if (trait == Lang::Int) return ScalarClass::Integer;
        if (trait == Lang::Float) return ScalarClass::Float;
        if (trait == Lang::Scalar) found = ScalarClass::Number;
    }
    return found;
}

const Selection* Solver::find_settled(Ty subject) const {
    return subject->has(kHasParam | kHasVariable) ? nullptr : program_.settled.find(subject->id);
}

/// Keeps what has been worked out since `before` for the whole program, and returns true, if nothing can change it.
bool Solver::settle(Ty subject, Selection& selection, Mark before) {
    if (pending_.size() != before.pending || local_facts_ != before.local_facts) return false;
    subject = resolve(subject);
    if (!std::ranges::all_of(subject->args, [](Ty arg) { return arg->flags == 0; })) return false;
    if (selection.result != nullptr) {
        const Ty result = resolve(selection.result);
        if (result->flags != 0) return false;
        selection.result = result;
    }
    program_.settled[subject->id] = selection;
    return true;
}

Selection Solver::select(Ty trait) {
    trait = resolve(trait);
    if (trait->has(kHasError)) return builtin(types_.error);
    if (is_unknown(trait->args[0])) return kAmbiguous;
    const Lang lang = trait->def->lang;
    if (is_between(lang, Lang::Copy, Lang::Debug)) return builtin();
    if (const Ty self = trait->args[0]; self->is(TyKind::Variable) && is_between(lang, Lang::Scalar, Lang::Float)) {
        const Lang own = kind_of(self) == VariableKind::Integer ? Lang::Int : Lang::Float;
        return lang == Lang::Scalar || lang == own ? builtin() : kFails;
    }
    if (const Selection* known = find_settled(trait)) return *known;
    if (const Selection* known = selections_.find(trait->id); known != nullptr && known->verdict == Verdict::Holds) {
        ++local_facts_;
        return *known;
    }

    if (depth_ == 0) steps_ = 0;
    if (++depth_ > kMaxTraitDepth || ++steps_ > kMaxTraitSteps) {
        if (span_) program_.current_span = span_;
        throw LimitExceeded{format("deciding whether `{}` is implemented never ends", program_.text(trait->def->name))};
    }
    const Mark before = mark();
    Selection selection = select_uncached(trait);
    --depth_;
    if (selection.verdict == Verdict::Holds && !settle(trait, selection, before)) {
        cached_.push_back(resolve(trait)->id);
        selections_[cached_.back()] = selection;
    }
    return selection;
}

Selection Solver::select_uncached(Ty trait) {
    const Lang lang = trait->def->lang;
    const bool is_operator = is_between(lang, Lang::Add, Lang::Not);
    const std::optional<Selection> arithmetic = is_operator ? select_operator(trait) : std::nullopt;
    if (arithmetic && arithmetic->verdict == Verdict::Holds) return *arithmetic;
    if (arithmetic) return kAmbiguous;
    if (const auto assumed = select_assumed(trait)) return *assumed;
    if (const auto callable = is_between(lang, Lang::FnOnce, Lang::Fn) ? select_callable(trait) : std::nullopt)
        return *callable;
    if (const auto derived = is_between(lang, Lang::PartialEq, Lang::Default) ? select_derived(trait) : std::nullopt)
        return *derived;
    const Selection selection = select_impl(trait);
    const bool is_excused = selection.verdict == Verdict::Fails && trait->has(kHasParam) && has_broken_bounds();
    return is_excused ? builtin(types_.error) : selection;
}

std::optional<Selection> Solver::select_assumed(Ty trait) {
    const Ty self = trait->args[0];
    if (!self->has(kHasParam | kHasOpaque | kHasAlias) && !trait->has(kHasParam)) return std::nullopt;
    // `where f32: Mul<T>` is about a concrete type, and so not among the assumptions about it.
    const SmallVector<Predicate> candidates =
        self->has(kHasParam | kHasOpaque | kHasAlias) ? assumptions_about(self) : SmallVector<Predicate>(environment());
    Ty fitting = nullptr;
    for (const Predicate& candidate : candidates) {
        const Ty assumed = candidate.subject;
        if (assumed->def != trait->def || assumed == fitting || !probe([&] { return unify(assumed, trait); })) continue;
        if (fitting != nullptr) return kAmbiguous;
        fitting = assumed;
    }
    if (fitting == nullptr) return std::nullopt;
    unify(fitting, trait);
    ++local_facts_;
    return Selection{Verdict::Holds, Selection::Source::Assumed};
}

std::optional<Selection> Solver::select_operator(Ty trait) {
    const Lang lang = trait->def->lang;
    const Ty left = trait->args[0];
    if (lang == Lang::Neg || lang == Lang::Not) {
        const Ty result = builtin_unary(*this, lang == Lang::Neg ? ast::UnaryOp::Negate : ast::UnaryOp::Not, left);
        return result != nullptr ? std::optional(builtin(result)) : std::nullopt;
    }
    if (!is_numeric(*this, strip_view(*this, left))) return std::nullopt;
    if (is_unknown(strip_view(*this, trait->args[1]))) return kAmbiguous;
    const Snapshot before = snapshot();
    const Ty result = builtin_binary(*this, operator_of(lang), left, trait->args[1]);
    if (result != nullptr && (lang < Lang::AddAssign || unify(result, left))) return builtin(result);
    rollback(before);
    return std::nullopt;
}

std::optional<Selection> Solver::select_callable(Ty trait) {
    const Ty self = trait->args[0];
    Ty params = nullptr, result = nullptr;
    if (self->is(TyKind::View)) {
        const Lang needed = self->is_mutable_view() ? Lang::FnMut : Lang::Fn;
        const Tys args{self->target(), trait->args[1]};
        const Verdict verdict = select(types_.apply(TyKind::Trait, program_.lang(needed), args)).verdict;
        if (verdict != Verdict::Holds) return Selection{verdict};
        return builtin(normalize(lang_projection(program_, Lang::FnOnce, sym::kOutput, args)));
    }
    if (self->is(TyKind::Closure)) {
        const Closure& closure = *self->def->closure;
        if (closure.mutates && trait->def->lang == Lang::Fn) return kFails;
        params = closure.param_types;
        result = closure.result_type;
        if (params->has(kHasVariable) || result->has(kHasVariable)) ++local_facts_;
    } else if (self->is(TyKind::Function)) {
        params = types_.tuple(params_of(program_, self->def));
        result = type_of(program_, self->def);
    } else {
        return std::nullopt;
    }
    const Snapshot before = snapshot();
    params = normalize(types_.substitute(params, self->args));
    const Ty given = shallow(trait->args[1]);
    for (size_t i = 0; given->is(TyKind::Tuple) && i < std::min(params->args.size(), given->args.size()); ++i) {
        infer_one_lane(params->args[i], given->args[i]);
    }
    if (unify(resolve(params), given)) {
        return builtin(normalize(types_.substitute(result, self->args)));
    }
    rollback(before);
    return kFails;
}

std::optional<Selection> Solver::select_derived(Ty trait) {
    const Ty self = trait->args[0];
    const bool is_derived = self->is(TyKind::Adt) && derives(program_, *self->def, trait->def->lang);
    if (!is_derived && !self->is(TyKind::Tuple)) return std::nullopt;
    const Snapshot before = snapshot();
    if (trait->args.size() > 1 && !unify(self, trait->args[1])) return std::nullopt;
    for (size_t i = 0; i < self->args.size(); ++i) {
        if (is_derived && generics_of(program_, self->def).params[i]->is(DefKind::ConstParam)) continue;
        if (solve_or_queue({types_.apply(TyKind::Trait, trait->def, Tys(trait->args.size(), self->args[i]))})) continue;
        rollback(before);
        return kFails;
    }
    return builtin();
}

Ty Solver::match_impl(Def* impl, Ty trait, bool with_bounds) {
    Tys args = open_args(impl);
    if (!match(trait_of(program_, impl), args, trait, span_)) return nullptr;
    close_args(args);
    if (with_bounds && !assume_bounds(impl, args)) return nullptr;
    for (Ty& arg : args) arg = shallow(arg);
    return types_.tuple(args);
}

Selection Solver::select_impl(Ty trait) {
    SmallVector<Def*> candidates;
    bool has_broken_impl = false;
    for (Def* impl : impls_of(program_, trait->def, trait->args[0])) {
        if (impl->trait.progress == Progress::Started || impl->type.progress == Progress::Started) continue;
        // The self type alone rules out most impls, and spares resolving their traits.
        if (cannot_match(type_of(program_, impl), trait->args[0])) continue;
        const Ty header = trait_of(program_, impl);
        has_broken_impl |= header->has(kHasError);
        if (!header->has(kHasError) && !cannot_match(header, trait)) candidates.push_back(impl);
    }
    // Bounds can be costly, so they only decide among impls whose headers all match.
    for (const bool with_bounds : {false, true}) {
        if (candidates.size() < 2) break;
        const auto fails = [&](Def* impl) {
            return probe([&] { return match_impl(impl, trait, with_bounds); }) == nullptr;
        };
        candidates.resize(
            static_cast<size_t>(std::remove_if(candidates.begin(), candidates.end(), fails) - candidates.begin()));
    }
    // Without variables, several impls can only be a conflict, which is reported where they stand.
    if (candidates.size() > 1 && trait->has(kHasVariable)) return kAmbiguous;
    if (!candidates.empty()) {
        const Snapshot before = snapshot();
        if (const Ty args = match_impl(candidates[0], trait, true)) {
            return {Verdict::Holds, Selection::Source::Impl, candidates[0], args};
        }
        rollback(before);
    }
    return has_broken_impl ? builtin(types_.error) : kFails;
}

}  // namespace umber::sema
