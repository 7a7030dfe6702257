// Type inference and trait selection for one body: variables, unification, and the bounds that wait on them.
// Lowering uses one too, without an owner or variables, to pick the impls of concrete types.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

/// What a variable may become. A literal without a suffix starts as one of the last two.
enum class VariableKind : uint8_t { Any, Integer, Float };

/// Which built-in operations a scalar has. `Number` is a parameter bounded only by `Scalar`.
enum class ScalarClass : uint8_t { None, Bool, Integer, Float, Number };

class Solver {
public:
    /// The bounds of `owner`, if there is one, are assumed.
    Solver(Program& program, Def* owner) : program_(program), types_(program.types), owner_(owner) {}
    Program& program() const { return program_; }

    // Variables and unification: unify.cpp.
    Ty fresh(VariableKind kind = VariableKind::Any);
    /// `given`, and then a variable for each further generic parameter of `def`.
    Tys fresh_args(Def* def, List<Ty> given = {});
    VariableKind kind_of(Ty variable) const { return variables_[static_cast<size_t>(variable->value)].kind; }
    /// Follows variables at the top only.
    Ty shallow(Ty type) const {
        while (type->is(TyKind::Variable) && variables_[type->bits()].value != nullptr)
            type = variables_[type->bits()].value;
        return type;
    }
    Ty resolve(Ty type) { return type->has(kHasVariable) ? resolve_variables(type) : type; }
    /// Whether nothing at all is known about a type yet.
    bool is_unknown(Ty type) const {
        type = shallow(type);
        return type->is(TyKind::Variable) && kind_of(type) == VariableKind::Any;
    }
    /// Changes nothing if it fails.
    bool unify(Ty a, Ty b) { return a == b || unify_distinct(a, b); }
    /// A scalar is a vector of one lane. Decides so if `given` is one, and `wanted` a vector whose lanes are unknown.
    void infer_one_lane(Ty wanted, Ty given);
    /// A null for each generic parameter of `def`, for `match` to fill in.
    Tys open_args(Def* def);
    /// Unifies `declared`, as `args` instantiate it, with `type`. Where it can, an open argument becomes the part of
    /// `type` that it stands for, which spares making a variable. After a failure the caller must roll back.
    bool match(Ty declared, Tys& args, Ty type, Span span);
    /// Makes a variable of each argument that is still open.
    void close_args(Tys& args);
    /// Makes the variables in `type` errors, so that one mistake is not followed by "cannot infer".
    void poison(Ty type);

    struct Snapshot {
        size_t bound, cached, pending;
    };
    Snapshot snapshot() const { return {bound_.size(), cached_.size(), pending_.size()}; }
    void rollback(Snapshot snapshot);
    /// Runs `attempt` and undoes what it did.
    template <class Attempt>
    auto probe(Attempt attempt) {
        const Snapshot before = snapshot();
        const auto outcome = attempt();
        rollback(before);
        return outcome;
    }

    // Bounds: solver.cpp.
    /// Replaces associated types and constants by what they stand for. What is not known yet becomes a variable.
    Ty normalize(Ty type, Span span) { return type->has(kHasAlias) ? normalize_at(type, span) : type; }
    Ty instantiate(Ty type, List<Ty> args, Span span) { return normalize(types_.substitute(type, args), span); }
    /// Queues a predicate. `origin` is the definition that asks for it.
    void require(Predicate predicate, Span span, const Def* origin = nullptr);
    void require_bounds(Def* def, List<Ty> args, Span span);
    /// Requires the bounds of every struct and enum within a type.
    void require_well_formed(Ty type, Span span);
    /// Applies what the bounds of `def` imply, and returns whether they can still hold. Reports nothing.
    bool assume_bounds(Def* def, List<Ty> args);
    bool may_hold(Predicate predicate);
    /// Settles the queued predicates that can be, and reports those that fail.
    void solve_pending() {
        if (!pending_.empty()) solve_queue();
    }
    /// Gives literals their default types and settles the rest. Returns where one stays ambiguous, if any does.
    Span finish();
    /// The parameters, as a tuple, and the result that a queued `Fn` bound asks of a variable. Either may be null.
    std::pair<Ty, Ty> expected_signature(Ty variable);

    // Traits: select.cpp.
    Selection select(Ty trait);
    /// The predicates that the owner's bounds, or the type's own declaration, promise about `self`.
    SmallVector<Predicate> assumptions_about(Ty self);
    /// Adds to the owner's bounds.
    void assume(Predicate predicate);
    ScalarClass scalar_class(Ty type) {
        if (type->is(TyKind::Float)) return ScalarClass::Float;
        return type->is_integer() ? ScalarClass::Integer : other_scalar_class(type);
    }
    /// Whether a bound of the owner did not resolve, so that nothing can be said about its parameters.
    bool has_broken_bounds();

private:
    struct Variable {
        Ty value = nullptr;
        VariableKind kind = VariableKind::Any;
    };
    struct Obligation {
        Predicate predicate;
        Span span;
        const Def* origin = nullptr;
        Predicate last_attempt;
        /// As it stood at the last attempt, it mentions only variables below this. Never less than the one before's.
        uint32_t variables = UINT32_MAX;
    };

    /// Enough to tell later whether what was worked out since depends on this body.
    struct Mark {
        size_t pending;
        uint32_t local_facts;
    };

    Ty resolve_variables(Ty type);
    bool unify_distinct(Ty a, Ty b);
    bool unify_parts(Ty a, Ty b);
    bool bind(Ty variable, Ty type);

    Ty normalize_at(Ty type, Span span);
    Ty normalize(Ty type);
    Ty normalize_constant(Ty constant);
    Predicate normalize(Predicate predicate);
    bool plainly_holds(Predicate bound, List<Ty> args);
    void solve_queue();
    Verdict solve(Predicate predicate);
    bool solve_or_queue(Predicate predicate);
    Verdict project(Ty projection, Ty& result);
    void report(const Obligation& obligation);

    const std::vector<Predicate>& environment();
    void elaborate(Predicate predicate, std::vector<Predicate>& into);
    ScalarClass other_scalar_class(Ty type);
    Mark mark() const { return {pending_.size(), local_facts_}; }
    const Selection* find_settled(Ty subject) const;
    bool settle(Ty subject, Selection& selection, Mark before);
    Selection select_uncached(Ty trait);
    std::optional<Selection> select_assumed(Ty trait);
    std::optional<Selection> select_operator(Ty trait);
    std::optional<Selection> select_callable(Ty trait);
    std::optional<Selection> select_derived(Ty trait);
    Selection select_impl(Ty trait);
    Ty match_impl(Def* impl, Ty trait, bool with_bounds);

    Program& program_;
    TyTable& types_;
    Def* owner_;
    std::optional<std::vector<Predicate>> environment_;
    SmallVector<Variable, 32> variables_;
    SmallVector<Obligation, 6> pending_;
    static constexpr uint32_t kNoneBound = UINT32_MAX - 1;
    uint32_t oldest_bound_ = kNoneBound;  ///< The first variable that has had a value since `pending_` was tried.
    WordMap<Selection> selections_;       ///< Those that hold, but perhaps only in this body.
    uint32_t local_facts_ = 0;            ///< Counts the uses of what may be otherwise in another body, or later.
    // What a rollback must undo.
    SmallVector<uint32_t, 32> bound_;
    SmallVector<uint32_t> cached_;

    Span span_;  ///< Of the obligation in hand.
    const Def* origin_ = nullptr;
    Ty deepest_failure_ = nullptr;
    std::pair<Span, Ty> last_reported_;
    uint32_t depth_ = 0;
    uint32_t steps_ = 0;
};

}  // namespace umber::sema
