#include "passes/optimize/variable_parts.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Copying a split array costs an instruction for each element.
constexpr uint32_t kMaxSplitElements = 64;

/// Such an op takes no pointer.
bool is_on_numbers(Op op) {
    return op > Op::Select && has(op, kPure) && !has(op, kGpuState) && info(op).shape != OpShape::Special;
}

}  // namespace

VariableParts::VariableParts(const Module& module, const Body& body, Promote which)
    : module_(module), body_(body), places_(body.insts.size()) {
    for (const InstId id : body.insts.ids()) {
        if (!is_on_numbers(body[id].op)) scan(id, which);
    }
    settle_homes();
}

void VariableParts::scan(InstId id, Promote which) {
    const Inst& inst = body_[id];
    const List<Value> operands = body_.operands(inst);
    switch (inst.op) {
        case Op::Variable: {
            const TypeId type = module_.types[inst.type].element;
            if ((which == Promote::All && (inst.flags & kKept) == 0) || module_.types[type].has_pointer) {
                places_[id].part = parts_.push({.type = type, .variable = id});
            }
            break;
        }
        case Op::FieldPointer:
            if (const PartId base = place(operands[0]).part) places_[id].part = member(base, inst.immediate);
            break;
        case Op::ElementPointer:
            if (const PartId base = place(operands[0]).part) places_[id] = element(base, operands[1]);
            break;
        case Op::Load: break;
        case Op::Store: escape(operands[1]); break;
        default:
            for (const Value operand : operands) escape(operand);
    }
}

VariableParts::Place VariableParts::element(PartId aggregate, Value index) {
    const Type& type = module_.types[parts_[aggregate].type];
    if (type.kind == TypeKind::Vector) return {aggregate, true};
    const std::optional<uint64_t> known = module_.known_bits(index);
    const bool can_split = !type.spec_length && (type.count <= kMaxSplitElements || type.has_pointer);
    if (can_split && known && *known < type.count) return {member(aggregate, static_cast<uint32_t>(*known))};
    parts_[aggregate].home = Part::Home::Memory;
    return {};
}

PartId VariableParts::member(PartId aggregate, uint32_t index) {
    if (!parts_[aggregate].first_member) {
        const Part whole = parts_[aggregate];
        const uint32_t count = module_.types.member_count(whole.type);
        parts_[aggregate].first_member = PartId(parts_.size());
        parts_[aggregate].member_count = count;
        for (uint32_t at = 0; at < count; ++at) {
            parts_.push(
                {.type = module_.types.member(whole.type, at), .variable = whole.variable, .parent = aggregate});
        }
    }
    return PartId(parts_[aggregate].first_member.index + index);
}

void VariableParts::escape(Value pointer) {
    PartId kept = place(pointer).part;
    if (!kept) return;
    // Code may choose between pointers to two elements, so those must stay in one variable.
    for (PartId above = parts_[kept].parent; above; above = parts_[above].parent) {
        const TypeKind kind = module_.types[parts_[above].type].kind;
        if (kind == TypeKind::Array || kind == TypeKind::Matrix) kept = above;
    }
    parts_[kept].home = Part::Home::Memory;
}

void VariableParts::settle_homes() {
    for (Part& part : parts_) {  // Parents come before their members.
        if (part.parent && parts_[part.parent].is_in_memory()) {
            part.home = Part::Home::InsideMemory;
        } else if (part.home != Part::Home::Memory) {
            if (part.first_member) part.home = Part::Home::Split;
            has_work_ = true;
        }
    }
}

}  // namespace umber::passes
