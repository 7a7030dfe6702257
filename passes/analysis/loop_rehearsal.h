// Runs a round of a loop on the constants alone, which costs little more than reading it. So a counter may have any
// type and any step, and the loop any number of exits.
#pragma once

#include "ir/module.h"
#include "ir/support/small_vector.h"

namespace umber::passes {

class LoopRehearsal {
public:
    /// For each carried value, its constant or none.
    using Carried = SmallVector<ir::ConstantId>;

    struct Round {
        bool is_continued = false;
        Carried next;  ///< What all the `continue`s that it can reach agree on.
        /// How many instructions the constants would leave of it.
        uint32_t size = 0;
        /// About how many of SPIR-V's those would be, once the variables that they index by constants are values.
        uint32_t cost = 0;
        /// Whether the constants decide an index into a local array.
        bool fixes_local_index = false;
    };

    LoopRehearsal(ir::Module& module, const ir::Body& body) : module_(module), body_(body) {}

    Carried initial_values(ir::InstId loop) const;
    Round run(ir::InstId loop, const Carried& carried);

private:
    struct Facts {
        ir::ConstantId value;
        // Of an opener.
        bool has_taken_arm = false;
        bool is_left = false;
    };

    void open(ir::InstId opener);
    void begin_arm(ir::InstId opener, ir::InstId arm);
    void leave(const ir::Inst& exit);
    ir::ConstantId known(ir::Value value) const;
    ir::ConstantId fixed(ir::Value value) const;
    ir::ConstantId compute(const ir::Inst& inst);
    uint32_t cost_of(const ir::Inst& inst);
    bool is_fixed_place(ir::Value pointer);

    ir::Module& module_;
    const ir::Body& body_;
    IdVector<ir::InstId, Facts> facts_;
    ir::InstId loop_;
    Round round_;
    bool is_reachable_ = true;
};

}  // namespace umber::passes
