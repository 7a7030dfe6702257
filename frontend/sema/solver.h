// Type inference and trait selection for one body: variables, unification, and the bounds that wait on them.
// Lowering uses one too, without an owner or variables, to pick the impls of concrete types.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

/// What a variable may become. A literal without a suffix starts as one of the last two.
enum class VariableKind : uint8_t { Any, Integer, Float };

/// Which built-in operations a scalar has. `Number` is a parameter bounded only by `Scalar`.
enum class ScalarClass : uint8_t { None, Bool, Integer, Float, Number };

enum class Verdict : uint8_t { Fails, Ambiguous, Holds };

/// Why a type has a trait.
struct Selection {
    enum class Source : uint8_t { Assumed, Builtin, Impl };

    Verdict verdict = Verdict::Fails;
    Source source = Source::Assumed;
    Def* impl = nullptr;
    Ty result = nullptr;  ///< A tuple of the impl's arguments, or the `Output` of a built-in impl.
};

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
    Ty shallow(Ty type) const;
    Ty resolve(Ty type);
    /// Whether nothing at all is known about a type yet.
    bool is_unknown(Ty type) const;
    /// Changes nothing if it fails.
    bool unify(Ty a, Ty b);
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
    Ty normalize(Ty type, Span span);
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
    void solve_pending();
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
    ScalarClass scalar_class(Ty type);
    /// Whether a bound of the owner did not resolve, so that nothing can be said about its parameters.
    bool has_broken_bounds();

private:
    struct Variable {
        Ty value = nullptr;
        Ty self = nullptr;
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

    bool unify_parts(Ty a, Ty b);
    bool bind(Ty variable, Ty type);

    Ty normalize(Ty type);
    Ty normalize_constant(Ty constant);
    Predicate normalize(Predicate predicate);
    Verdict solve(Predicate predicate);
    bool solve_or_queue(Predicate predicate);
    Verdict project(Ty projection, Ty& result);
    void report(const Obligation& obligation);

    const std::vector<Predicate>& environment();
    void elaborate(Predicate predicate, std::vector<Predicate>& into);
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
    std::vector<Variable> variables_;
    std::vector<Obligation> pending_;
    static constexpr uint32_t kNoneBound = UINT32_MAX - 1;
    uint32_t oldest_bound_ = kNoneBound;  ///< The first variable that has had a value since `pending_` was tried.
    WordMap<Selection> selections_;       ///< Only those that hold.
    // What a rollback must undo.
    std::vector<uint32_t> bound_;
    std::vector<uint32_t> cached_;

    Span span_;  ///< Of the obligation in hand.
    const Def* origin_ = nullptr;
    Ty deepest_failure_ = nullptr;
    std::pair<Span, Ty> last_reported_;
    uint32_t depth_ = 0;
    uint32_t steps_ = 0;
};

}  // namespace umber::sema
