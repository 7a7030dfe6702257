#include "passes/analysis/rough_uniformity.h"

#include <utility>

#include "passes/analysis/dependences.h"

namespace umber::passes {

using namespace ir;

void RoughUniformity::analyze(FunctionId function, const std::function<bool(FunctionId)>& may_discard) {
    constexpr uint32_t kMostWalks = 6;
    body_ = &module_.functions[function].body;
    facts_ = IdVector<InstId, Facts>(body_->insts.size());
    is_settled_ = false;
    for (uint32_t walks = 0; walks < kMostWalks && !is_settled_; ++walks) {
        is_settled_ = true;
        have_some_left_ = false;
        for (const InstId id : body_->insts.ids()) {
            const Inst& inst = (*body_)[id];
            if (inst.op == Op::Param) facts_[id].diverges = (divergent_params_[function.index] & bit_of(id.index)) != 0;
            if (inst.op < Op::Call) {
                visit_structure(id, inst);
                continue;
            }
            const List<Value> operands = body_->operands(inst);
            const auto is_divergent = [&](Value value) { return diverges(value); };
            if (!facts_[id].diverges)
                facts_[id].diverges = std::ranges::any_of(operands, is_divergent) || is_source(inst);
            if (inst.op != Op::Call && !has(inst.op, kConvergent)) continue;
            facts_[id].is_missed = have_some_left_ || std::ranges::any_of(open_, is_divergent);
            if (inst.op != Op::Call) continue;
            for (size_t at = 0; at < operands.size(); ++at) {
                if (diverges(operands[at])) divergent_params_[inst.callee().index] |= bit_of(at);
            }
            if (may_discard(inst.callee())) have_some_left_ = part_up_to({}, true);
        }
    }
    // What it passes is not known either.
    if (!is_settled_) std::ranges::fill(divergent_params_, UINT64_MAX);
}

bool RoughUniformity::is_source(const Inst& inst) const {
    if (inst.op == Op::Load) {
        const GlobalId root = body_->root_of(body_->operands(inst)[0]).global();
        return !root || !is_uniform_load(module_.globals[root], inst);
    }
    return !has(inst.op, kPure) || info(inst.op).shape >= OpShape::Atomic || is_declared(inst.op);
}

/// For an opener or a carried value, which the walk has passed already.
void RoughUniformity::raise(InstId id) {
    if (!std::exchange(facts_[id].diverges, true)) is_settled_ = false;
}

/// An exit that only some take parts the invocations in all that it leaves. Gives whether it is such a one.
bool RoughUniformity::part_up_to(InstId construct, bool is_parted) {
    size_t first = open_.size();
    while (first != 0 && (!construct || open_[first - 1] >= construct)) is_parted |= facts_[open_[--first]].diverges;
    for (; is_parted && first < open_.size(); ++first) raise(open_[first]);
    return is_parted;
}

void RoughUniformity::pass(InstId first_receiver, List<Value> values, bool is_parted) {
    for (const Value value : values) {
        if (is_parted || diverges(value)) facts_[first_receiver].diverges = true;
        ++first_receiver.index;
    }
}

void RoughUniformity::visit_structure(InstId id, const Inst& inst) {
    const List<Value> operands = body_->operands(inst);
    if (has(inst.op, kOpener)) open_.push_back(id);
    switch (inst.op) {
        case Op::If:
        case Op::Switch: facts_[id].diverges |= diverges(operands[0]); break;
        case Op::Loop: pass(InstId(id.index + 1), operands, false); break;
        case Op::End: open_.pop_back(); break;
        case Op::Break:
            pass(InstId((*body_)[inst.construct()].end().index + 1), operands, part_up_to(inst.construct(), false));
            break;
        case Op::Continue: {
            const bool is_parted = part_up_to(inst.construct(), false);
            for (uint32_t at = 0; at < operands.size(); ++at) {
                if (is_parted || diverges(operands[at])) raise(InstId(inst.construct().index + 1 + at));
            }
            break;
        }
        case Op::Return:
        case Op::Discard: have_some_left_ |= part_up_to({}, false); break;
        default: break;
    }
}

}  // namespace umber::passes
