#include "passes/optimize/merge_equal_values.h"

#include <algorithm>

#include "passes/analysis/early_execution.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/speculation_cost.h"
#include "passes/optimize/code_motion.h"

namespace umber::passes {

using namespace ir;

namespace {

/// What may run on a path that needs neither of the two values.
constexpr uint32_t kMostWastedCost = 2;

class ValueMerger {
public:
    ValueMerger(const Module& module, Body& body, const ControlFlow& flow)
        : module_(module), body_(body), flow_(flow), motion_(body), is_movable_(body.insts.size()) {}

    bool run() {
        uint32_t last_marker = 0;
        for (const InstId id : body_.insts.ids()) {
            const Inst& inst = body_[id];
            if (inst.op <= Op::Variable) {
                if (inst.op >= Op::Block && inst.op <= Op::End && inst.op != Op::Carried) last_marker = id.index;
                continue;
            }
            // Twins in different regions have operands from outside both, or ones that could move there. Looking at the
            // newest rules out most instructions.
            uint32_t newest = 0;
            for (const Value operand : body_.operands(inst)) {
                if (operand.inst()) newest = std::max(newest, operand.inst().index);
            }
            const bool may_have_twin =
                newest <= last_marker || is_movable_[InstId(newest)] != 0 || is_ordered_two_ways(inst);
            if (may_have_twin && is_repeatable(module_, body_, id)) number(id, InstId(newest));
        }
        if (saves_work_) motion_.apply();
        return saves_work_;
    }

private:
    /// Merges `id` with the latest instruction that equals it. Failing that, notes it for a later one.
    void number(InstId id, InstId newest_operand) {
        const Inst& inst = body_[id];
        const InstId region = flow_.region(id);
        const bool can_move = region && (newest_operand <= region || is_movable_[newest_operand] != 0);
        const uint64_t hash = hash_of(inst);
        const uint32_t found = index_.find(hash, [&](uint32_t at) { return are_equal(body_[latest_[at]], inst); });
        is_movable_[id] = can_move || found != HashIndex::kAbsent ? 1 : 0;
        if (found == HashIndex::kAbsent) {
            if (!can_move && !is_ordered_two_ways(inst)) return;
            index_.insert(hash, size32(latest_));
            return latest_.push_back(id);
        }
        InstId& twin = latest_[found];
        if (!make_visible(twin, id)) {
            twin = id;
            return;
        }
        motion_.merge(id, twin);
        // A precise result also serves a user that would have taken a loose one.
        body_.insts[twin].flags |= static_cast<uint16_t>(inst.flags & kPrecise);
        saves_work_ |= !is_pointer_step(inst.op);
    }

    /// Whether the builder would miss a twin with swapped operands. It puts a constant on the right of a comparison.
    bool is_ordered_two_ways(const Inst& inst) const {
        if (inst.op == Op::Min || inst.op == Op::Max) return swapped(inst) != Op::Nop;
        return inst.op >= Op::Less && inst.op <= Op::GreaterEqual && !body_.operands(inst)[1].constant();
    }

    /// The op that gives the same for swapped operands, or `Nop`. GPUs may pick either of two zeros as the least float.
    Op swapped(const Inst& inst) const {
        switch (inst.op) {
            case Op::Less: return Op::Greater;
            case Op::LessEqual: return Op::GreaterEqual;
            case Op::Greater: return Op::Less;
            case Op::GreaterEqual: return Op::LessEqual;
            case Op::Min:
            case Op::Max: return module_.types[module_.types.scalar_of(inst.type)].is_integer() ? inst.op : Op::Nop;
            default: return has(inst.op, kCommutative) ? inst.op : Op::Nop;
        }
    }

    bool are_equal(const Inst& a, const Inst& b) const {
        if (a.type != b.type || a.immediate != b.immediate || a.operand_count != b.operand_count) return false;
        const List<Value> left = body_.operands(a), right = body_.operands(b);
        const auto is_same = [&](Value x, Value y) { return motion_.merged(x) == motion_.merged(y); };
        if (a.op == b.op && std::ranges::equal(left, right, is_same)) return true;
        return swapped(a) == b.op && is_same(left[0], right[1]) && is_same(left[1], right[0]);
    }

    /// It owes nothing to the order of the operands, or to the direction of a comparison.
    uint64_t hash_of(const Inst& inst) const {
        const Op op = info(inst.op).shape == OpShape::Comparison ? Op::Equal : inst.op;
        uint64_t hash = pair_key(inst.immediate, inst.type.index) + (uint64_t{static_cast<uint16_t>(op)} << 48);
        for (const Value operand : body_.operands(inst)) hash += hash_mix(1, motion_.merged(operand).bits());
        return hash_mix(0, hash);
    }

    /// Moves `twin` to where `later` can see it, if need be. Their operands are the same, and so visible to both.
    bool make_visible(InstId twin, InstId later) {
        InstId construct = motion_.home(twin);
        if (later < flow_.region_end(construct)) return true;
        if (!can_be_held(module_, body_[twin].type) || has(body_[twin].op, kConvergent)) return false;
        do construct = flow_.parent(construct);
        while (flow_.region_end(construct) <= later);
        if (!is_cheap_and_harmless(twin) && !is_sure_to_run(construct, motion_.home(twin), later)) return false;
        motion_.move(twin, construct);
        return true;
    }

    bool is_cheap_and_harmless(InstId id) const {
        const Inst& inst = body_[id];
        if (inst.op == Op::Load) return is_always_readable(body_.operands(inst)[0]);
        return (is_pointer_step(inst.op) || speculation_cost(module_, inst) <= kMostWastedCost) &&
               is_harmless(module_, body_, id);
    }

    /// A buffer is not: the host may have bound a short one, or none, knowing that the shader will not read it.
    bool is_always_readable(Value pointer) const {
        for (; pointer.inst(); pointer = body_.operands(pointer.inst())[0]) {
            if (!is_harmless(module_, body_, pointer.inst())) return false;
        }
        const Global& global = module_.globals[pointer.global()];
        return global.space == AddressSpace::Push || (global.space == AddressSpace::Input && !global.is_arrayed);
    }

    /// Whether an invocation that enters `construct` runs `first`, which is inside it, or `later`.
    bool is_sure_to_run(InstId construct, InstId first, InstId later) const {
        if (flow_.region(later) == flow_.region(construct)) return always_reaches(body_, construct, later);
        const auto starts_arm = [&](InstId arm, InstId id) {
            return flow_.region(id) == arm && always_reaches(body_, first_inside(body_, arm), id);
        };
        return body_[construct].op == Op::If && starts_arm(construct, first) &&
               starts_arm(body_[construct].next_arm, later);
    }

    const Module& module_;
    Body& body_;
    const ControlFlow& flow_;
    CodeMotion motion_;
    IdVector<InstId, uint8_t> is_movable_;
    SmallVector<InstId, 64> latest_;  ///< Of each number.
    HashIndex index_;
    bool saves_work_ = false;  ///< Pointers cost nothing, so they are merged only along with something else.
};

}  // namespace

bool merge_equal_values(const Module& module, Function& function, const ControlFlow& flow) {
    return ValueMerger(module, function.body, flow).run();
}

}  // namespace umber::passes
