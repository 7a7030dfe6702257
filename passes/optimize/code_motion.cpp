#include "passes/optimize/code_motion.h"

#include <algorithm>

namespace umber::passes {

using namespace ir;

std::vector<InstId> CodeMotion::new_order() const {
    SmallVector<uint64_t, 64> moves;
    for (const InstId id : body_.insts.ids()) {
        if (home(id) != id) moves.push_back(pair_key(home(id).index, id.index));
    }
    std::ranges::sort(moves);

    std::vector<InstId> order;
    order.reserve(body_.insts.size());
    const uint64_t* move = moves.begin();
    for (const InstId id : body_.insts.ids()) {
        for (; move != moves.end() && *move >> 32 == id.index; ++move) order.emplace_back(static_cast<uint32_t>(*move));
        if (home(id) == id && !fates_[id.index].twin) order.push_back(id);
    }
    return order;
}

void CodeMotion::apply() {
    const std::vector<InstId> order = new_order();
    IdVector<InstId, InstId> new_ids(body_.insts.size());
    for (uint32_t index = 0; index < order.size(); ++index) new_ids[order[index]] = InstId(index);

    Body reordered;
    reordered.insts.reserve(size32(order));
    reordered.spans.reserve(size32(order));
    reordered.operand_pool.reserve(body_.operand_pool.size());
    for (const InstId id : order) {
        Inst inst = body_[id];
        inst.first_operand = reordered.operand_pool.size();
        for (const Value operand : body_.operands(id)) {
            const Value kept = merged(operand);
            if (kept != operand) inst.mark_changed();
            reordered.operand_pool.push_back(kept.inst() ? new_ids[kept.inst()] : kept);
        }
        const bool names_marker = has(inst.op, kOpener) || has(inst.op, kArm) || inst.op == Op::End ||
                                  inst.op == Op::Break || inst.op == Op::Continue;
        if (names_marker) inst.immediate = new_ids[InstId(inst.immediate)].index;
        if (names_marker && inst.next_arm) inst.next_arm = new_ids[inst.next_arm];
        reordered.insts.push(inst);
        reordered.spans.push(body_.spans[id]);
    }
    body_ = std::move(reordered);
}

bool can_be_held(const Module& module, TypeId type) {
    const TypeKind kind = module.types[type].kind;
    return (kind > TypeKind::Bool && kind <= TypeKind::Matrix) || kind == TypeKind::Pointer;
}

bool is_harmless(const Module& module, const Body& body, InstId id) {
    const Inst& inst = body[id];
    if (!has(inst.op, kPure) || has(inst.op, kGpuState)) return false;
    if (has(inst.op, kMayFault)) return module.types[module.types.scalar_of(inst.type)].kind == TypeKind::Float;
    if (inst.op != Op::ElementPointer) return inst.op != Op::ExtractLane && inst.op != Op::ToIntUnchecked;
    const Type& array = module.types[module.types[module.type_of(body, body.operands(inst)[0])].element];
    return !array.spec_length && module.known_bits(body.operands(inst)[1]).value_or(UINT64_MAX) < array.count;
}

bool always_reaches(const Body& body, InstId first, InstId last) {
    constexpr uint32_t kFarthest = 256;
    if (last.index - first.index > kFarthest) return false;
    for (const InstId id : IdRange<InstId>(first.index, last.index)) {
        const Op op = body[id].op;
        if (op == Op::Break || op == Op::Continue) {
            if (body[id].construct() < first) return false;
        } else if (has(op, kTerminator) || (has(op, kEffect) && op != Op::Store)) {
            // A call, or the report of a hit, may end the invocation.
            return false;
        }
    }
    return true;
}

}  // namespace umber::passes
