#include "passes/analysis/loop_rehearsal.h"

#include <algorithm>

#include "ir/fold/compute.h"
#include "ir/fold/fold.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

using namespace ir;

LoopRehearsal::Carried LoopRehearsal::initial_values(InstId loop) const {
    Carried values;
    for (const Value initial : body_.operands(loop)) values.push_back(fixed(initial));
    return values;
}

LoopRehearsal::Round LoopRehearsal::run(InstId loop, const Carried& carried) {
    constexpr uint32_t kCostOfBranch = 4;
    facts_.resize(body_.insts.size());
    loop_ = loop;
    round_ = {.next = carried};
    is_reachable_ = true;
    for (const InstId id : body_.carried(loop)) facts_[id].value = carried[id.index - loop.index - 1];
    for (InstId id = first_inside(body_, loop); id < body_[loop].end(); id = first_inside(body_, id)) {
        const Inst& inst = body_[id];
        if (inst.op == Op::End) {
            is_reachable_ = facts_[inst.construct()].is_left;
        } else if (has(inst.op, kArm)) {
            begin_arm(inst.construct(), id);
        } else if (!is_reachable_) {
            if (has(inst.op, kOpener)) id = inst.end();
        } else if (has(inst.op, kOpener)) {
            open(id);
            ++round_.size;
            const bool is_decided = (inst.op == Op::If || inst.op == Op::Switch) && known(body_.operands(inst)[0]);
            if (!is_decided) round_.cost += kCostOfBranch;
        } else if (has(inst.op, kTerminator)) {
            leave(inst);
        } else if (!(facts_[id].value = compute(inst))) {
            ++round_.size;
            round_.cost += cost_of(inst);
        }
    }
    return round_;
}

void LoopRehearsal::open(InstId opener) {
    facts_[opener] = {};
    if (body_[opener].op == Op::If) begin_arm(opener, opener);
    if (body_[opener].op != Op::Loop) return;
    for (const InstId id : body_.carried(opener)) facts_[id].value = {};
}

void LoopRehearsal::begin_arm(InstId opener, InstId arm) {
    const ConstantId selector = known(body_.operands(opener)[0]);
    const List<Value> cases = body_.operands(arm);
    const bool is_selected = arm == opener ? module_.known_bits(selector ? selector : Value()) == 1
                                           : cases.empty() || std::ranges::count(cases, Value(selector)) != 0;
    is_reachable_ = !selector || (is_selected && !facts_[opener].has_taken_arm);
    facts_[opener].has_taken_arm |= is_reachable_;
}

void LoopRehearsal::leave(const Inst& exit) {
    is_reachable_ = false;
    const InstId target = exit.construct();
    const List<Value> passed = body_.operands(exit);
    const auto receive = [&](ConstantId& merge, size_t index, bool is_first) {
        merge = is_first || merge == known(passed[index]) ? known(passed[index]) : ConstantId();
    };
    if (exit.op == Op::Continue && target == loop_) {
        for (size_t index = 0; index < passed.size(); ++index) receive(round_.next[index], index, !round_.is_continued);
        round_.is_continued = true;
    } else if (exit.op == Op::Break && target > loop_) {
        size_t index = 0;
        for (const InstId result : body_.results(target)) {
            receive(facts_[result].value, index++, !facts_[target].is_left);
        }
        facts_[target].is_left = true;
    }
}

/// What earlier rehearsals have found outside this loop held for one round of theirs alone.
ConstantId LoopRehearsal::known(Value value) const {
    if (const InstId id = value.inst()) return id > loop_ ? facts_[id].value : ConstantId();
    return fixed(value);
}

ConstantId LoopRehearsal::fixed(Value value) const {
    const ConstantId id = value.constant();
    return id && !module_.is_undefined(id) && !module_.constants[id].is_specialized() ? id : ConstantId();
}

ConstantId LoopRehearsal::compute(const Inst& inst) {
    if (inst.op != Op::Extract && !is_arithmetic(inst.op)) return {};
    const List<Value> operands = body_.operands(inst);
    const ConstantId first = known(operands[0]);
    // The loop's test may have been merged with another, on which nothing is known.
    if (inst.type == TypeTable::kBool && (inst.op == Op::And || inst.op == Op::Or)) {
        const ConstantId deciding = module_.boolean(inst.op == Op::Or);
        if (first == deciding || known(operands[1]) == deciding) return deciding;
    }
    if (!first) return {};
    if (inst.op == Op::Extract) return fixed(module_.member(first, inst.immediate));
    if (inst.op == Op::Select) {
        const std::optional<uint64_t> condition = module_.known_bits(first);
        return condition ? known(operands[*condition != 0 ? 1 : 2]) : ConstantId();
    }
    SmallVector<Value> constants;
    for (const Value operand : operands) {
        if (!known(operand)) return {};
        constants.push_back(known(operand));
    }
    return fold(module_, inst.op, inst.type, constants);
}

uint32_t LoopRehearsal::cost_of(const Inst& inst) {
    constexpr uint32_t kCostOfAccess = 2;
    if (inst.op == Op::Load || inst.op == Op::Store) return is_fixed_place(body_.operands(inst)[0]) ? 0 : kCostOfAccess;
    return is_pointer_step(inst.op) ? 0 : 1;
}

/// Whether the constants say where in a variable or a table the pointer leads.
bool LoopRehearsal::is_fixed_place(Value pointer) {
    bool has_computed_index = false;
    for (; pointer.inst() && is_pointer_step(body_[pointer.inst()].op); pointer = body_.operands(pointer.inst())[0]) {
        if (body_[pointer.inst()].op != Op::ElementPointer) continue;
        const Value index = body_.operands(pointer.inst())[1];
        if (!known(index)) return false;
        if (index.inst()) has_computed_index = true;
    }
    if (pointer.global()) return module_.globals[pointer.global()].space == AddressSpace::Constant;
    const bool is_local = pointer.inst() && body_[pointer.inst()].op == Op::Variable;
    round_.fixes_local_index |= is_local && has_computed_index;
    return is_local;
}

}  // namespace umber::passes
