// What the emitter must know about a body before it writes the first word: which instructions are needed, where each
// goes, and which exits lead to each construct.
#pragma once

#include "ir/module.h"
#include "ir/support/small_vector.h"

namespace umber::spirv {

enum class Placement : uint8_t {
    Nowhere,  ///< Nothing needs it.
    InPlace,
    /// Its users write it as part of themselves: a pointer, a phi, an `extract` that only feeds others, the load
    /// of an aggregate that goes straight into a store, or the `construct` of one that only goes into a buffer.
    WithUser,
    /// An induction step, which goes where SPIRV-Cross and drivers look for the step of a `for`.
    InContinueBlock,
};

class FunctionPlan {
public:
    explicit FunctionPlan(const ir::Module& module) : module_(module) {}

    void reserve(uint32_t instructions) { nodes_.reserve(instructions); }
    /// Replaces the plan by one for `body`, which must outlive it.
    void analyze(const ir::Body& body);

    Placement placement(ir::InstId id) const { return nodes_[id].placement; }
    bool is_needed(ir::InstId id) const { return placement(id) != Placement::Nowhere; }
    /// The first instruction after `id` that is written in place. One must follow.
    ir::InstId next_in_place(ir::InstId id) const;

    /// The breaks and the continues of a construct form two lists, each in program order and ended by none.
    ir::InstId first_break(ir::InstId opener) const { return nodes_[(*body_)[opener].end()].link; }
    ir::InstId first_continue(ir::InstId loop) const { return nodes_[loop].link; }
    ir::InstId next_exit(ir::InstId exit) const { return nodes_[exit].link; }

private:
    struct Node {
        Placement placement = Placement::Nowhere;
        uint32_t uses = 0;  ///< By needed instructions.
        uint32_t uses_by_extracts = 0;
        /// For an exit, the next in its list; for a `Loop` or an `End`, the first; for a phi, its construct.
        ir::InstId link;
    };

    void visit(ir::InstId id);
    void visit_loop(ir::InstId loop);
    void use(ir::Value value) {
        if (value.inst()) ++nodes_[value.inst()].uses;
    }
    void place(ir::InstId id);
    void use_late(ir::Value value, ir::InstId position);
    void use_from_exits(ir::InstId first_exit, uint32_t slot, ir::InstId position);
    void fuse_copy(ir::InstId store);
    void fuse_construct(ir::Value stored);
    void sink_step(ir::InstId loop, uint32_t slot);

    const ir::Module& module_;
    const ir::Body* body_ = nullptr;
    IdVector<ir::InstId, Node> nodes_;
    SmallVector<ir::InstId, 32> pending_;  ///< Those that the sweep had passed before they were found to be needed.
    SmallVector<ir::InstId, 32> loops_and_copies_;
};

}  // namespace umber::spirv
