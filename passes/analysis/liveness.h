#pragma once

#include "passes/analysis/control_flow.h"
#include "passes/analysis/effects.h"

namespace umber::passes {

/// What an effect or the function's result depends on. A live instruction keeps the constructs around it alive, and a
/// live construct keeps its markers and all the exits that lead to it.
class Liveness {
public:
    Liveness(const ir::Body& body, const ControlFlow& flow, const Effects& effects);

    /// A `Nop` is not. An `unreachable` is, but goes with the construct around it.
    bool is_live(ir::InstId id) const { return is_live_[id] != 0; }
    /// Whether it has any but `Nop`s.
    bool has_dead_code() const;

private:
    bool is_root(ir::InstId id, const Effects& effects);
    void mark(ir::Value value);
    void mark_from(ir::InstId id);
    void mark_needs(ir::InstId id);
    void mark_structural_needs(ir::InstId id);

    const ir::Body& body_;
    const ControlFlow& flow_;
    IdVector<ir::InstId, uint16_t> is_live_;       ///< Not bytes, which the compiler must assume to overlap everything.
    IdVector<ir::InstId, ir::InstId> next_store_;  ///< A list for each variable, which starts at the variable's entry.
    ir::InstId sweep_;
    SmallVector<ir::InstId, 64> pending_;  ///< Found to be live after the sweep had passed them.
};

}  // namespace umber::passes
