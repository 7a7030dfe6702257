#include "ir/rewriter.h"

#include <algorithm>
#include <array>

namespace umber::ir {

Rewriter::Rewriter(Builder& builder, const Body& source)
    : builder_(builder), source_(source), values_(source.insts.size()), labels_(source.insts.size()) {}

InstId Rewriter::first() { return seek(0); }

InstId Rewriter::next(InstId current) { return seek(current.index + 1); }

InstId Rewriter::seek(uint32_t from) {
    for (InstId id(from); id.index < source_.insts.size(); ++id.index) {
        const Inst& inst = source_[id];
        if (inst.op == Op::Nop || inst.op == Op::Carried || inst.op == Op::Result) continue;
        if (builder_.is_reachable() || inst.op == Op::End || has(inst.op, kArm)) {
            builder_.set_span(source_.spans[id]);
            builder_.set_flags(inst.flags);
            return id;
        }
        if (has(inst.op, kOpener)) id = inst.end();
    }
    return {};
}

void Rewriter::copy(InstId id) {
    const Inst& inst = source_[id];
    // Nearly all are operations with a few operands, for which even a small vector is a large part of the cost.
    if (std::array<Value, 4> few; inst.op >= Op::Call && inst.operand_count <= few.size()) {
        std::ranges::transform(source_.operands(inst), few.begin(), [&](Value operand) { return map(operand); });
        return replace(id,
                       builder_.emit(inst.op, inst.type, List<Value>(few).first(inst.operand_count), inst.immediate));
    }
    const Values operands = map_operands(id);
    switch (inst.op) {
        case Op::Nop:
        case Op::Carried:
        case Op::Result: break;
        case Op::Block: labels_[id] = builder_.begin_block(); break;
        case Op::If: labels_[id] = builder_.begin_if(operands[0]); break;
        case Op::Else: builder_.begin_else(); break;
        case Op::Switch: labels_[id] = builder_.begin_switch(operands[0]); break;
        case Op::Case: builder_.begin_case(operands); break;
        case Op::Loop: {
            Values carried;
            labels_[id] = builder_.begin_loop(operands, carried);
            replace_all(source_.carried(id), carried);
            break;
        }
        case Op::End: replace_all(source_.results(inst.construct()), builder_.end()); break;
        case Op::Break: builder_.break_to(labels_[inst.construct()], operands); break;
        case Op::Continue: builder_.continue_to(labels_[inst.construct()], operands); break;
        default: replace(id, builder_.emit(inst.op, inst.type, operands, inst.immediate)); break;
    }
}

Values Rewriter::map_operands(InstId id) const {
    Values mapped;
    for (const Value operand : source_.operands(id)) mapped.push_back(map(operand));
    return mapped;
}

void Rewriter::replace_all(IdRange<InstId> ids, List<Value> values) {
    size_t index = 0;
    for (const InstId id : ids) {
        if (index == values.size()) break;
        values_[id] = values[index++];
        builder_.suggest_name(values_[id], source_[id].name());
    }
}

}  // namespace umber::ir
