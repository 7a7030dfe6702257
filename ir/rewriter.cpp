#include "ir/rewriter.h"

#include <algorithm>

#include "ir/builder_state.h"

namespace umber::ir {
namespace {

constexpr uint32_t kUnaffected = UINT32_MAX;
/// A rule of simplification looks at an instruction's operands, and at theirs.
constexpr uint32_t kReach = 2;

/// Whether simplification follows a value through any number of such instructions.
bool is_chain_link(Op op) {
    return is_pointer_step(op) || op == Op::Construct || op == Op::Insert || op == Op::Shuffle;
}

/// Whether no rule looks at its operands on behalf of its users. Few hold for floats.
bool hides_operands(const Module& module, const Inst& inst) {
    if (!has(inst.op, kPure)) return true;
    return inst.op >= Op::Add && module.types[module.types.scalar_of(inst.type)].kind == TypeKind::Float;
}

}  // namespace

Rewriter::Rewriter(Builder& builder, const Body& source)
    : builder_(builder), source_(source), images_(source.insts.size()) {
    builder.expect_copy_of(source);
}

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

[[gnu::flatten]] InstId Rewriter::copy_until(InstId from, OpSet stops) {
    for (InstId id = from; id.index < source_.insts.size(); ++id.index) {
        const Inst& inst = source_[id];
        if (inst.op >= Op::Call && builder_.is_reachable() && !stops.has(inst.op)) {
            builder_.set_span(source_.spans[id]);
            copy_operation(id, inst.flags);
            continue;
        }
        id = seek(id.index);
        if (!id || stops.has(source_[id].op)) return id;
        copy(id);
    }
    return {};
}

void Rewriter::copy(InstId id) {
    if (source_[id].op < Op::Call || !builder_.is_reachable()) return copy_structure(id);
    copy_one_operation(id);
}

[[gnu::noinline, gnu::flatten]] void Rewriter::copy_one_operation(InstId id) { copy_operation(id, builder_.flags()); }

inline void Rewriter::copy_operation(InstId id, uint16_t flags) {
    const Inst& original = source_[id];
    PlainVector<Value>& pool = builder_.body_.operand_pool;
    const uint32_t first_operand = pool.size();
    uint32_t distance = (original.flags & kSimplified) != 0 ? kUnaffected : 0;
    Value* mapped = pool.extend(original.operand_count);
    for (const Value operand : source_.operands(original)) {
        const Image image = operand.inst() ? images_[operand.inst()] : Image{operand};
        *mapped++ = image.value;
        distance = std::min(distance, image.distance);
    }
    if (distance != kUnaffected) {
        const Values operands(List<Value>(pool.begin() + first_operand, mapped));
        pool.truncate(first_operand);
        return simplify_operation(id, flags, operands, distance);
    }
    Inst inst = original;
    inst.first_operand = first_operand;
    if (flags != inst.flags) inst.flags = static_cast<uint16_t>((flags & allowed_flags(inst.op)) | kSimplified);
    const InstId next(builder_.body_.insts.size());
    const InstId made = builder_.append_or_reuse(inst);
    if (made != next) return replace(id, made);
    if (inst.type != TypeTable::kVoid) images_[id] = {made};
}

/// `distance` is the least of its operands'.
[[gnu::noinline]] void Rewriter::simplify_operation(InstId id, uint16_t flags, List<Value> operands,
                                                    uint32_t distance) {
    const Inst& inst = source_[id];
    const InstId next(builder_.body_.insts.size());
    builder_.set_flags(flags);
    const Value value = builder_.emit(inst.op, inst.type, operands, inst.immediate);
    if (value != next || builder_.body_[next].op != inst.op) return replace(id, value);
    builder_.body_.insts[next].let_name = inst.let_name;
    if (!is_chain_link(inst.op)) {
        distance = distance + 1 < kReach && !hides_operands(builder_.module(), inst) ? distance + 1 : kUnaffected;
    }
    images_[id] = {value, distance};
}

[[gnu::noinline]] void Rewriter::replace(InstId id, Value value) {
    const Body& built = builder_.body_;
    // Nothing is known about a merge, so one that was just made is as good as the old.
    const bool is_new_merge = is_merge_op(source_[id].op) && value.inst() && is_merge_op(built[value.inst()].op) &&
                              is_merge_op(built[InstId(built.insts.size() - 1)].op);
    images_[id] = {value, is_new_merge ? kUnaffected : 0};
    if (source_[id].let_name) builder_.suggest_name(value, source_[id].let_name);
}

[[gnu::noinline]] void Rewriter::copy_structure(InstId id) {
    const Inst& inst = source_[id];
    switch (inst.op) {
        case Op::Nop:
        case Op::Carried:
        case Op::Result: break;
        case Op::Param: images_[id] = {builder_.param(inst.type, inst.name())}; break;
        case Op::Block: set_label(id, builder_.begin_block()); break;
        case Op::If: set_label(id, builder_.begin_if(map(source_.operands(inst)[0]))); break;
        case Op::Else: builder_.begin_else(); break;
        case Op::Switch: set_label(id, builder_.begin_switch(map(source_.operands(inst)[0]))); break;
        case Op::Case: builder_.begin_case(source_.operands(inst)); break;
        case Op::Loop: {
            Values carried;
            set_label(id, builder_.begin_loop(map_operands(id), carried));
            replace_all(source_.carried(id), carried);
            break;
        }
        case Op::End: replace_all(source_.results(inst.construct()), builder_.end()); break;
        case Op::Break: builder_.break_to(label(inst.construct()), map_operands(id)); break;
        case Op::Continue: builder_.continue_to(label(inst.construct()), map_operands(id)); break;
        default: replace(id, builder_.emit(inst.op, inst.type, map_operands(id), inst.immediate)); break;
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
        replace(id, values[index]);
        builder_.suggest_name(values[index++], source_[id].name());
    }
}

}  // namespace umber::ir
