// What is known about the integers at each point of a function: an interval for each, and which are below which.
//
// Every statement is about a value as the number that it is after wrapping, so `i + 1` is above `i` only where the sum
// is known to fit. Facts come from the conditions that dominate a point, and are forgotten with their region. A query
// follows definitions and facts for a bounded number of steps, which keeps the whole linear.
#pragma once

#include <functional>

#include "ir/module.h"
#include "passes/analysis/control_flow.h"
#include "passes/analysis/interval.h"

namespace umber::passes {

class Ranges {
public:
    Ranges(const ir::Module& module, const ir::Body& body, const ControlFlow& flow);

    /// Calls `visit` with each instruction in order. During a call, the queries answer for that instruction's place.
    /// `visit` may replace an operand by a value that is equal there.
    void walk(const std::function<void(ir::InstId)>& visit);

    /// The value of a bool, if it is certain.
    std::optional<bool> decide(ir::Value condition);
    /// Whether the bool `conclusion` is certain where `premise` holds.
    bool implies(ir::Value premise, ir::Value conclusion);
    /// Whether `left < right` is certain where `premise` holds.
    bool implies_less(ir::Value premise, ir::Value left, ir::Value right);
    /// Whether it is certain that `left <= right`.
    bool is_at_most(ir::Value left, ir::Value right);

private:
    /// That a value plus `gap` is at most `bound`, or without a gap that the two differ.
    struct Fact {
        ir::Value bound;
        std::optional<int64_t> gap;
        uint32_t earlier = UINT32_MAX;  ///< The fact about the same value before this one.
    };
    struct Knowledge {
        Interval interval;
        uint32_t last_fact = UINT32_MAX;
    };
    /// What all the values that reach a `Carried` or `Result` have in common.
    struct Merge {
        std::optional<Interval> hull;
        bool never_rises = true;
        bool never_falls = true;
    };
    struct Mark {
        size_t facts = 0;
        size_t changes = 0;
    };

    // Learning: ranges.cpp.
    void sweep(const std::function<void(ir::InstId)>& visit);
    void define(ir::InstId id);
    void bound_builtin(ir::InstId id);
    void note_exit(ir::InstId exit);
    void note_incoming(ir::InstId merge, ir::Value value);
    void enter(ir::InstId opener, ir::InstId marker);
    void assume(ir::Value condition, bool is_true, uint32_t depth);
    void assume_order(ir::Value left, int64_t gap, ir::Value right);
    void assume_comparison(ir::Value left, int64_t gap, ir::Value right, uint32_t depth);
    void assume_different(ir::Value left, ir::Value right);
    void narrow(ir::Value value, Interval interval, std::optional<Fact> fact);
    Mark mark() const { return {facts_.size(), changes_.size()}; }
    void forget_since(Mark mark);

    // Proving: range_proofs.cpp.
    const ir::Type& type_of(ir::Value value) const { return module_.types[module_.type_of(body_, value)]; }
    Interval interval(ir::Value value, uint32_t depth = 3) const;
    /// Nothing is remembered of vectors, so this goes by definitions alone. A scalar stands for all lanes.
    Interval lane_interval(ir::Value value, uint32_t lane, uint32_t depth) const;
    std::optional<Interval> unwrapped(ir::InstId id, uint32_t depth) const;
    template <class Operand>
    std::optional<Interval> unwrapped_from(const ir::Inst& inst, const Operand& operand) const;
    const ir::Type& scalar_of(ir::Value value) const {
        return module_.types[module_.types.scalar_of(module_.type_of(body_, value))];
    }
    bool cannot_wrap(ir::InstId id) const;
    std::optional<bool> decide(ir::Value condition, uint32_t depth);
    bool are_different(ir::Value left, ir::Value right);
    /// Whether `left + gap <= right`. This one starts a query, and the next four spend its steps.
    bool prove(ir::Value left, int64_t gap, ir::Value right);
    bool is_below(ir::Value left, int64_t gap, ir::Value right, uint32_t depth);
    bool is_below_by_left(ir::InstId left, int64_t gap, ir::Value right, uint32_t depth);
    bool is_below_by_right(ir::Value left, int64_t gap, ir::InstId right, uint32_t depth);
    bool is_below_rest(ir::Value start, ir::Value index, int64_t gap, ir::Value right, uint32_t depth);
    template <class Test>
    bool any_fact(ir::Value value, const Test& test) const;
    ir::Value initial_value(ir::InstId carried) const;

    const ir::Module& module_;
    const ir::Body& body_;
    const ControlFlow& flow_;
    IdVector<ir::InstId, Knowledge> known_;
    IdVector<ir::InstId, Merge> merges_;
    std::vector<Fact> facts_;
    std::vector<std::pair<ir::InstId, Knowledge>> changes_;  ///< What `known_` held before each fact.
    bool are_loops_known_ = false;                           ///< Whether `merges_` has seen every `continue`.
    uint32_t steps_left_ = 0;
};

}  // namespace umber::passes
