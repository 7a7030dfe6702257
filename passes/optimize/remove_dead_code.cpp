#include "passes/optimize/remove_dead_code.h"

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

/// A live instruction keeps the constructs around it alive, and a live construct keeps all its exits.
class Liveness {
public:
    Liveness(const Body& body, const ControlFlow& flow, const Effects& effects)
        : body_(body), flow_(flow), is_live_(body.insts.size()) {
        for (const InstId id : body.insts.ids()) {
            if (body[id].op == Op::Store && note_local_store(id)) continue;
            if (is_root(id, effects)) mark(id);
        }
        while (!pending_.empty()) {
            const InstId id = pending_.back();
            pending_.pop_back();
            mark_needs(id);
        }
    }

    bool is_live(InstId id) const { return is_live_[id] != 0; }

    /// Markers and `unreachable` go with their construct.
    bool is_dead(InstId id) const {
        const Op op = body_[id].op;
        return !is_live(id) && op != Op::End && op != Op::Unreachable && op != Op::Nop && !has(op, kArm);
    }

private:
    bool is_root(InstId id, const Effects& effects) const {
        switch (body_[id].op) {
            case Op::Param:
            case Op::Return: return true;
            case Op::Call: return effects.has_effects(body_[id].callee());
            case Op::Loop: return flow_.breaks(id).empty();
            default: return has(body_[id].op, kEffect);
        }
    }

    /// A store to a variable is only needed once something reads the variable.
    bool note_local_store(InstId store) {
        const InstId root = body_.root_of(body_.operands(store)[0]).inst();
        if (!root || body_[root].op != Op::Variable) return false;
        previous_store_.resize(body_.insts.size());
        previous_store_[store] = std::exchange(previous_store_[root], store);
        return true;
    }

    void mark(Value value) {
        const InstId id = value.inst();
        if (!id || is_live(id)) return;
        is_live_[id] = 1;
        pending_.push_back(id);
    }

    void mark_needs(InstId id) {
        const Inst& inst = body_[id];
        if (inst.op == Op::Result || inst.op == Op::Carried) {
            const Destination destination = flow_.destination(id);
            mark(inst.op == Op::Result ? body_[destination].construct() : destination);
            flow_.for_each_incoming(id, [&](Value incoming) { mark(incoming); });
            return;
        }
        if (const InstId parent = flow_.parent(id)) mark(parent);
        if (inst.op != Op::Loop && inst.op != Op::Break && inst.op != Op::Continue) {
            for (const Value operand : body_.operands(inst)) mark(operand);
        }
        if (has(inst.op, kOpener)) {
            for (const InstId exit : flow_.breaks(id)) mark(exit);
            for (const InstId exit : flow_.exits_to(id)) mark(exit);
        } else if (inst.op == Op::Variable && !previous_store_.empty()) {
            for (InstId store = previous_store_[id]; store; store = previous_store_[store]) mark(store);
        }
    }

    const Body& body_;
    const ControlFlow& flow_;
    IdVector<InstId, uint8_t> is_live_;
    IdVector<InstId, InstId> previous_store_;  ///< A list for each variable, which starts at the variable's entry.
    SmallVector<InstId, 64> pending_;
};

class Sweeper {
public:
    Sweeper(Module& module, const Body& body, const Liveness& liveness)
        : body_(body), liveness_(liveness), builder_(module), rewriter_(builder_, body) {}

    Body run() {
        for (InstId id = rewriter_.first(); id; id = rewriter_.next(id)) {
            if (!liveness_.is_dead(id)) {
                copy(id);
            } else if (has(body_[id].op, kOpener)) {
                id = body_[id].end();
            }
        }
        return builder_.finish();
    }

private:
    void copy(InstId id) {
        const InstId construct = body_[id].construct();
        switch (body_[id].op) {
            case Op::Loop: {
                Values carried;
                rewriter_.set_label(id, builder_.begin_loop(live_operands(id, id), carried));
                return receive(body_.carried(id), carried);
            }
            case Op::End: return receive(body_.results(construct), builder_.end());
            case Op::Break:
                return builder_.break_to(rewriter_.label(construct), live_operands(id, body_[construct].end()));
            case Op::Continue: return builder_.continue_to(rewriter_.label(construct), live_operands(id, construct));
            default: return rewriter_.copy(id);
        }
    }

    Values live_operands(InstId id, Destination destination) const {
        Values values;
        InstId merge = destination;
        for (const Value operand : body_.operands(id)) {
            ++merge.index;
            if (liveness_.is_live(merge)) values.push_back(rewriter_.map(operand));
        }
        return values;
    }

    void receive(IdRange<InstId> merges, const Values& values) {
        if (!builder_.is_reachable()) return;
        const Value* value = values.begin();
        for (const InstId merge : merges) {
            if (!liveness_.is_live(merge)) continue;
            builder_.suggest_name(*value, body_[merge].name());
            rewriter_.replace(merge, *value++);
        }
    }

    const Body& body_;
    const Liveness& liveness_;
    Builder builder_;
    Rewriter rewriter_;
};

}  // namespace

bool remove_dead_code(Module& module, Function& function, const ControlFlow& flow, const Effects& effects) {
    const Liveness liveness(function.body, flow, effects);
    for (const InstId id : function.body.insts.ids()) {
        if (!liveness.is_dead(id)) continue;
        function.body = Sweeper(module, function.body, liveness).run();
        return true;
    }
    return false;
}

}  // namespace umber::passes
