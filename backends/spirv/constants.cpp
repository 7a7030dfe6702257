#include "backends/spirv/declarations.h"
#include "backends/spirv/opcodes.h"
#include "ir/scalar_bits.h"

namespace umber::spirv {

using ir::ConstantId;
using ir::ConstantKind;
using ir::Op;

void append_literal(WordList& words, Numeric type, uint64_t bits) {
    if (type.is_signed()) bits = static_cast<uint64_t>(ir::sign_extend(bits, type.bits));
    words.push_back(static_cast<Word>(bits));
    if (type.bits == 64) words.push_back(static_cast<Word>(bits >> 32));
}

Word Declarations::constant(Numeric numeric, uint64_t bits) {
    const Word type_id = type(numeric);
    if (numeric.lanes > 1) {
        const WordList lanes(numeric.lanes, constant(numeric.scalar(), bits));
        return sections_.intern(spv::OpConstantComposite, type_id, lanes);
    }
    if (numeric.is_bool()) return sections_.intern(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type_id);
    WordList literal;
    append_literal(literal, numeric, bits);
    const Word id = sections_.intern(spv::OpConstant, type_id, literal);
    if (numeric == kU32 && bits < small_u32s_.size()) small_u32s_[bits] = id;
    return id;
}

Word Declarations::array_length(const ir::Type& array) {
    return array.spec_length ? constant(array.spec_length) : u32(array.count);
}

Word Declarations::declare_with_operands(ConstantId id) {
    if (module_.constants[id].kind != ConstantKind::SpecOp)
        return constants_[id] = declare_constant(module_.constants[id]);
    // A chain of operations on specialization constants is as long as the source makes it, so there is no recursion.
    SmallVector<ConstantId> pending{id};
    while (!pending.empty()) {
        const ConstantId top = pending.back();
        const ir::Constant& constant = module_.constants[top];
        const size_t before = pending.size();
        if (constant.kind == ConstantKind::SpecOp) {
            for (const ConstantId operand : constant.parts) {
                if (constants_[operand] == 0) pending.push_back(operand);
            }
        }
        if (pending.size() != before) continue;
        if (constants_[top] == 0) constants_[top] = declare_constant(constant);
        pending.pop_back();
    }
    return constants_[id];
}

Word Declarations::declare_constant(const ir::Constant& constant) {
    switch (constant.kind) {
        case ConstantKind::Scalar: return this->constant(numeric(constant.type), constant.bits);
        case ConstantKind::Composite: return declare_composite(constant);
        case ConstantKind::Zero: return zero(constant.type);
        case ConstantKind::Undefined: return sections_.declare(spv::OpUndef, type(constant.type));
        case ConstantKind::Spec: return declare_spec(constant);
        case ConstantKind::SpecOp: return declare_spec_op(constant);
    }
    throw InternalError("a constant of unknown kind");
}

Word Declarations::zero(ir::TypeId id) {
    if (module_.types[id].is_scalar_or_vector()) return constant(Numeric::of(module_.types, id), 0);
    return sections_.intern(spv::OpConstantNull, type(id));
}

Word Declarations::declare_composite(const ir::Constant& composite) {
    kListedElements.enforce(composite.parts.size());
    WordList parts;
    for (const ConstantId id : composite.parts) {
        // Not every reader of SPIR-V takes an `OpUndef` inside a constant.
        const ir::Constant& part = module_.constants[id];
        parts.push_back(part.kind == ConstantKind::Undefined ? zero(part.type) : constant(id));
    }
    return sections_.intern(spv::OpConstantComposite, type(composite.type), parts);
}

Word Declarations::declare_spec(const ir::Constant& spec) {
    const Numeric numeric = Numeric::of(module_.types, spec.type);
    WordList literal;
    spv::Op op = spv::OpSpecConstant;
    if (numeric.is_bool()) {
        op = spec.bits != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse;
    } else {
        append_literal(literal, numeric, spec.bits);
    }
    const Word id = sections_.declare(op, type(numeric), literal);
    sections_.name(id, module_.names.text(spec.name));
    sections_.decorate(id, spv::DecorationSpecId, {spec.spec_id});
    return id;
}

Word Declarations::spec_op(spv::Op op, Numeric result, Operands operands) {
    WordList words{op};
    words.append(operands);
    return sections_.intern(spv::OpSpecConstantOp, type(result), words);
}

/// Specialization has no `OpBitcast` and, before SPIR-V 1.4, no `OpUConvert`.
Word Declarations::spec_conversion(Word operand, Numeric from, Numeric to) {
    if (from.is_bool()) return spec_op(spv::OpSelect, to, {operand, constant(to, 1), constant(to, 0)});
    if (from.bits == to.bits) return spec_op(spv::OpIAdd, to, {operand, constant(to, 0)});
    const Word resized = spec_op(spv::OpSConvert, to, {operand});
    if (from.is_signed() || to.bits < from.bits) return resized;
    return spec_op(spv::OpBitwiseAnd, to, {resized, constant(to, ir::width_mask(from.bits))});
}

Word Declarations::declare_spec_op(const ir::Constant& computed) {
    WordList operands;
    for (const ConstantId part : computed.parts) operands.push_back(constant(part));
    const Numeric from = Numeric::of(module_.types, module_.constants[computed.parts[0]].type);
    const Numeric to = Numeric::of(module_.types, computed.type);
    const Word a = operands[0], b = operands.back();

    const Opcode direct = opcode(computed.op, from);
    if (direct.set == Opcode::Set::Core) return spec_op(direct.core(), to, operands);
    switch (computed.op) {
        case Op::Select: return spec_op(spv::OpSelect, to, operands);
        case Op::Convert: return spec_conversion(a, from, to);
        case Op::Remainder: {
            const Word multiple = spec_op(spv::OpIMul, to, {b, spec_op(spv::OpSDiv, to, {a, b})});
            return spec_op(spv::OpISub, to, {a, multiple});
        }
        case Op::ShiftLeft:
        case Op::ShiftRight: {
            const std::optional<uint64_t> known = module_.known_bits(computed.parts[1]);
            const Word count =
                known ? constant(to, *known % to.bits) : spec_op(spv::OpBitwiseAnd, to, {b, constant(to, to.bits - 1)});
            return spec_op(shift_opcode(computed.op, to), to, {a, count});
        }
        default: throw InternalError(format("specialization cannot compute `{}`", ir::info(computed.op).text));
    }
}

}  // namespace umber::spirv
