#include "passes/optimize/remove_dead_code.h"

#include "passes/analysis/liveness.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Slides the live instructions together. That gives the builder nothing new to fold, but for a branch that it empties.
class Compactor {
public:
    Compactor(Body& body, const Liveness& liveness) : body_(body), liveness_(liveness), new_ids_(body.insts.size()) {
        pool_.reserve(body.operand_pool.size());
    }

    void run(List<InstId> constructs) {
        InstId place(0);
        for (InstId id(0); id.index < body_.insts.size(); ++id.index) {
            if (liveness_.is_live(id)) {
                move(id, place);
                ++place.index;
            } else if (has(body_[id].op, kOpener)) {
                id = body_[id].end();
            }
        }
        body_.insts.truncate(place);
        body_.spans.truncate(place);
        body_.operand_pool = std::move(pool_);
        for (const InstId opener : constructs) {
            if (new_ids_[opener]) link_markers(new_ids_[opener]);
        }
    }

private:
    void move(InstId id, InstId place) {
        new_ids_[id] = place;
        body_.spans[place] = body_.spans[id];
        Inst& inst = body_.insts[place] = body_[id];
        const List<Value> operands = body_.operands(inst);
        inst.first_operand = pool_.size();
        if (const Destination destination = inst.op < Op::Call ? retarget(inst, id) : Destination()) {
            InstId merge = destination;
            for (const Value operand : operands) {
                ++merge.index;
                if (liveness_.is_live(merge)) pool_.push_back(renumbered(operand));
            }
            inst.operand_count = pool_.size() - inst.first_operand;
        } else {
            Value* target = pool_.extend(inst.operand_count);
            for (const Value operand : operands) *target++ = renumbered(operand);
        }
    }

    Value renumbered(Value operand) const { return operand.inst() ? new_ids_[operand.inst()] : operand; }

    /// Points a marker or exit at its opener's new place. Gives where its operands went, if merges receive them.
    Destination retarget(Inst& inst, InstId id) const {
        if (inst.op == Op::Loop) return id;
        if (inst.op != Op::Break && inst.op != Op::Continue && inst.op != Op::End && !has(inst.op, kArm)) return {};
        const InstId opener = inst.construct();
        inst.immediate = new_ids_[opener].index;
        // The opener still has the old place of its end.
        return inst.op == Op::Break ? body_[inst.construct()].end() : inst.op == Op::Continue ? opener : Destination();
    }

    void link_markers(InstId id) {
        Inst& opener = body_.insts[id];
        opener.immediate = new_ids_[opener.end()].index;
        for (Inst* arm = &opener; arm->next_arm; arm = &body_.insts[arm->next_arm]) {
            arm->next_arm = new_ids_[arm->next_arm];
        }
        if (opener.op == Op::If && only_yields(id)) opener.mark_changed();
    }

    bool only_yields(InstId opener) const {
        const auto is_own_break = [&](InstId marker) {
            const Inst& inst = body_[InstId(marker.index + 1)];
            return inst.op == Op::Break && inst.construct() == opener;
        };
        return is_own_break(opener) && is_own_break(body_[opener].next_arm);
    }

    Body& body_;
    const Liveness& liveness_;
    IdVector<InstId, InstId> new_ids_;
    PlainVector<Value> pool_;
};

}  // namespace

bool remove_dead_code(Function& function, const ControlFlow& flow, const Effects& effects) {
    const Liveness liveness(function.body, flow, effects);
    if (!liveness.has_dead_code()) return false;
    Compactor(function.body, liveness).run(flow.constructs());
    return true;
}

}  // namespace umber::passes
