// Cooperative matrices, which always have the scope of a subgroup.
#include "backends/spirv/cooperative_matrix_numbers.h"
#include "backends/spirv/function_writer.h"

namespace umber::spirv {

using ir::Op;

Word Declarations::cooperative_matrix_type(Numeric element, ir::MatrixShape shape) {
    sections_.require(Feature::CooperativeMatrix);
    sections_.require_capability(cooperative::kCapability);
    WordList operands{type(element)};
    for (const Word number :
         {Word{spv::ScopeSubgroup}, Word{shape.rows}, Word{shape.columns}, static_cast<Word>(shape.use)}) {
        operands.push_back(u32(number));
    }
    return sections_.intern(static_cast<spv::Op>(cooperative::kOpType), 0, operands);
}

Word FunctionWriter::cooperative_matrix(const ir::Inst& inst) {
    const auto element_of = [&](uint32_t index) { return numeric(module_.types[operand_type(inst, index)].element); };
    switch (inst.op) {
        case Op::CoopLoad:
        case Op::CoopStore: return access_matrix(inst);
        case Op::CoopSplat: return typed(spv::OpCompositeConstruct, inst, {operand(inst, 0)});
        case Op::CoopConvert: return convert_matrix(inst, element_of(0));
        case Op::CoopLength:
            return typed(static_cast<spv::Op>(cooperative::kOpLength), inst,
                         {declarations_.type(operand_type(inst, 0))});
        case Op::CoopMulAdd: {
            WordList operands = values(body_->operands(inst));
            Word flags = inst.immediate != 0 ? cooperative::kSaturating : 0;
            if (element_of(0).is_signed()) flags |= cooperative::kSignedA;
            if (element_of(1).is_signed()) flags |= cooperative::kSignedB;
            if (element_of(2).is_signed()) flags |= cooperative::kSignedC | cooperative::kSignedResult;
            if (flags != 0) operands.push_back(flags);
            return typed(static_cast<spv::Op>(cooperative::kOpMulAdd), inst, operands);
        }
        default: return typed(opcode(inst.op, element_of(0)).core(), inst, values(body_->operands(inst)));
    }
}

Word FunctionWriter::access_matrix(const ir::Inst& inst) {
    const bool is_store = inst.op == Op::CoopStore;
    const ir::Value pointer = body_->operands(inst)[0];
    const Place place = place_of(pointer);
    WordList operands{address(place, pointer)};
    if (is_store) operands.push_back(operand(inst, 2));
    operands.push_back(declarations_.u32(inst.immediate));
    operands.push_back(operand(inst, 1));
    operands.append(access_operands(place, is_store));
    if (!is_store) return typed(static_cast<spv::Op>(cooperative::kOpLoad), inst, operands);
    code_.write(static_cast<spv::Op>(cooperative::kOpStore), operands);
    return 0;
}

Word FunctionWriter::convert_matrix(const ir::Inst& inst, Numeric from) {
    const ir::Type& result = module_.types[inst.type];
    const Numeric to = numeric(result.element);
    Word source = operand(inst, 0);
    if (from == to) return source;
    if (from.is_float()) {
        const spv::Op to_integer = to.is_signed() ? spv::OpConvertFToS : spv::OpConvertFToU;
        return typed(to.is_float() ? spv::OpFConvert : to_integer, inst, {source});
    }
    if (to.is_float()) return typed(from.is_signed() ? spv::OpConvertSToF : spv::OpConvertUToF, inst, {source});
    if (to.bits < from.bits || (to.bits > from.bits && from.is_signed())) return typed(spv::OpSConvert, inst, {source});
    if (to.bits > from.bits) {
        // `OpUConvert` can only give unsigned integers.
        const Word wide = declarations_.cooperative_matrix_type(from.with_bits(to.bits), result.cooperative);
        source = instruction(spv::OpUConvert, wide, {source});
    }
    return from.kind == to.kind ? source : typed(spv::OpBitcast, inst, {source});
}

}  // namespace umber::spirv
