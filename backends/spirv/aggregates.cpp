#include <algorithm>

#include "backends/spirv/function_writer.h"

namespace umber::spirv {

Word FunctionWriter::construct(const ir::Inst& inst) {
    if (operand_type(inst, 0) == inst.type) return operand(inst, 0);
    kListedElements.enforce(inst.operand_count);
    return translate(Opcode::of(spv::OpCompositeConstruct), inst);
}

Word FunctionWriter::extract(const ir::Inst& inst) {
    ir::Value aggregate = body_->operands(inst)[0];
    if (!aggregate.inst() || plan_.placement(aggregate.inst()) == Placement::InPlace)
        return typed(spv::OpCompositeExtract, inst, {value(aggregate), inst.immediate});
    WordList operands{inst.immediate};
    for (ir::InstId id = aggregate.inst();
         id && (*body_)[id].op == ir::Op::Extract && plan_.placement(id) == Placement::WithUser;
         id = aggregate.inst()) {
        operands.push_back((*body_)[id].immediate);
        aggregate = body_->operands(id)[0];
    }
    operands.push_back(value(aggregate));
    std::ranges::reverse(operands);
    return typed(spv::OpCompositeExtract, inst, operands);
}

Word FunctionWriter::shuffle(const ir::Inst& inst) {
    WordList operands = values(body_->operands(inst));
    for (uint32_t lane = 0; lane < module_.types.lanes(inst.type); ++lane) {
        operands.push_back(ir::shuffle_lane(inst.immediate, lane));
    }
    return typed(spv::OpVectorShuffle, inst, operands);
}

/// Before SPIR-V 1.4, `OpSelect` only takes scalars and vectors, and a condition for each lane.
Word FunctionWriter::select(const ir::Inst& inst) {
    WordList operands = values(body_->operands(inst));
    const ir::Type& type = module_.types[inst.type];
    if (!sections_.has_spirv_1_4() || sections_.is_for_text || type.is_opaque) {
        if (!type.is_scalar_or_vector()) {
            return choose_by_branch(inst.type, operands[0], operands[1], operands[2]);
        }
        if (type.kind == ir::TypeKind::Vector && operand_type(inst, 0) == ir::TypeTable::kBool) {
            const Word bools = declarations_.type(numeric(inst.type).bools());
            operands[0] = instruction(spv::OpCompositeConstruct, bools, WordList(type.count, operands[0]));
        }
    }
    return typed(spv::OpSelect, inst, operands);
}

}  // namespace umber::spirv
