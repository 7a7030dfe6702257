// Nearly all that an instruction needs lies before it, so one sweep backwards finds it. Only exits, what they carry
// round a loop, and stores to variables have to be gone back to.
#include "passes/analysis/liveness.h"

#include <algorithm>

namespace umber::passes {

using namespace ir;

Liveness::Liveness(const Body& body, const ControlFlow& flow, const Effects& effects)
    : body_(body), flow_(flow), is_live_(body.insts.size()) {
    for (uint32_t index = body.insts.size(); index-- != 0;) {
        const InstId id(index);
        const Op op = body[id].op;
        if (!is_live(id)) {
            if ((op >= Op::Call && !has(op, kEffect)) || !is_root(id, effects)) continue;
            is_live_[id] = 1;
        }
        if (op >= Op::Call && op != Op::Variable) {
            // None of these can have been passed.
            if (const InstId region = flow.region(id)) is_live_[region] = 1;
            for (const Value operand : body.operands(id)) {
                if (operand.inst()) is_live_[operand.inst()] = 1;
            }
        } else if (op != Op::Unreachable) {
            mark_from(id);
        }
    }
}

void Liveness::mark_from(InstId id) {
    sweep_ = id;
    mark_structural_needs(id);
    while (!pending_.empty()) {
        const InstId late = pending_.back();
        pending_.pop_back();
        mark_needs(late);
    }
}

bool Liveness::has_dead_code() const {
    for (auto dead = is_live_.begin(); (dead = std::find(dead, is_live_.end(), 0)) != is_live_.end(); ++dead) {
        if (body_[InstId(static_cast<uint32_t>(dead - is_live_.begin()))].op != Op::Nop) return true;
    }
    return false;
}

inline bool Liveness::is_root(InstId id, const Effects& effects) {
    const Inst& inst = body_[id];
    switch (inst.op) {
        case Op::Param:
        case Op::Return:
        case Op::Unreachable: return true;
        case Op::Call: return effects.has_effects(inst.callee());
        case Op::Loop: return flow_.breaks(id).empty();
        case Op::Store: {
            // A store to a variable is only needed once something reads the variable.
            const InstId root = body_.root_of(body_.operands(inst)[0]).inst();
            if (!root || body_[root].op != Op::Variable) return true;
            next_store_.resize(body_.insts.size());
            next_store_[id] = std::exchange(next_store_[root], id);
            return false;
        }
        default: return has(inst.op, kEffect);
    }
}

[[gnu::always_inline]] inline void Liveness::mark(Value value) {
    const InstId id = value.inst();
    if (!id || is_live(id)) return;
    is_live_[id] = 1;
    if (id > sweep_) pending_.push_back(id);
}

[[gnu::always_inline]] inline void Liveness::mark_needs(InstId id) {
    const Inst& inst = body_[id];
    if (inst.op < Op::Call || inst.op == Op::Variable) return mark_structural_needs(id);
    if (const InstId region = flow_.region(id)) mark(region);
    for (const Value operand : body_.operands(inst)) mark(operand);
}

void Liveness::mark_structural_needs(InstId id) {
    const Inst& inst = body_[id];
    if (is_merge_op(inst.op)) {
        const Destination destination = flow_.destination(id);
        mark(inst.op == Op::Result ? body_[destination].construct() : destination);
        return flow_.for_each_incoming(id, [&](Value incoming) { mark(incoming); });
    }
    if (has(inst.op, kArm)) return mark(inst.construct());
    if (const InstId region = flow_.region(id)) mark(region);
    if (inst.op == Op::If || inst.op == Op::Switch || inst.op == Op::Return) {
        for (const Value operand : body_.operands(inst)) mark(operand);
    }
    if (has(inst.op, kOpener)) {
        for (const InstId exit : flow_.breaks(id)) mark(exit);
        for (const InstId exit : flow_.exits_to(id)) mark(exit);
        for (InstId arm = inst.next_arm; arm; arm = body_[arm].next_arm) is_live_[arm] = 1;
        is_live_[inst.end()] = 1;
    } else if (inst.op == Op::Variable && !next_store_.empty()) {
        for (InstId store = next_store_[id]; store; store = next_store_[store]) mark(store);
    }
}

}  // namespace umber::passes
