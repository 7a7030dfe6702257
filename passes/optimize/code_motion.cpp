#include "passes/optimize/code_motion.h"

#include <algorithm>

namespace umber::passes {

using namespace ir;

CodeMotion::Fate& CodeMotion::fate_of(InstId id) {
    fates_.resize(body_.insts.size());
    Fate& fate = fates_[id];
    if (!fate.opener && !fate.twin) affected_.push_back(id);
    return fate;
}

PlainVector<InstId> CodeMotion::new_order() const {
    SmallVector<uint64_t, 32> moves;
    for (const InstId id : affected_) {
        if (fates_[id].opener) moves.push_back(pair_key(fates_[id].opener.index, id.index));
    }
    std::ranges::sort(moves);

    PlainVector<InstId> order;
    order.reserve(body_.insts.size());
    uint32_t next = 0;
    const auto keep_up_to = [&](uint32_t end) {
        for (; next < end; ++next) {
            if (const Fate fate = fates_[InstId(next)]; !fate.opener && !fate.twin) order.push_back(InstId(next));
        }
    };
    for (const uint64_t move : moves) {
        keep_up_to(static_cast<uint32_t>(move >> 32));
        order.push_back(InstId(static_cast<uint32_t>(move)));
    }
    keep_up_to(body_.insts.size());
    return order;
}

void CodeMotion::apply() {
    const PlainVector<InstId> order = new_order();
    IdVector<InstId, InstId> new_ids(body_.insts.size());
    for (uint32_t index = 0; index < order.size(); ++index) new_ids[order[index]] = InstId(index);
    for (const InstId id : affected_) {
        if (fates_[id].twin) new_ids[id] = new_ids[fates_[id].twin];
    }

    Body reordered;
    reordered.insts.reserve(order.size());
    reordered.spans.reserve(order.size());
    Value* const pool = reordered.operand_pool.extend(body_.operand_pool.size());
    uint32_t pool_size = 0;
    for (const InstId id : order) {
        Inst inst = body_[id];
        inst.first_operand = pool_size;
        for (const Value operand : body_.operands(id))
            pool[pool_size++] = operand.inst() ? new_ids[operand.inst()] : operand;
        if (inst.op >= Op::Block && inst.op <= Op::Continue && !is_merge_op(inst.op)) {
            inst.immediate = new_ids[InstId(inst.immediate)].index;
            if (inst.next_arm) inst.next_arm = new_ids[inst.next_arm];
        }
        reordered.insts.push(inst);
        reordered.spans.push(body_.spans[id]);
    }
    reordered.operand_pool.truncate(pool_size);
    body_ = std::move(reordered);
}

}  // namespace umber::passes
