// Arithmetic. Most ops are one instruction, which `ir/ops.def` names; here are the rest, where SPIR-V lacks the
// instruction or leaves undefined what the language defines.
#include <algorithm>

#include "backends/spirv/function_writer.h"

namespace umber::spirv {

using ir::Op;

namespace {

/// The ops whose opcode in the table is not the whole story.
constexpr auto kNeedsCare = [] {
    std::array<bool, std::size(ir::kOpTable)> table{};
    for (const Op op : {Op::Any, Op::All, Op::Bitcast, Op::Dot, Op::Remainder}) table[static_cast<size_t>(op)] = true;
    return table;
}();

}  // namespace

Word FunctionWriter::arithmetic(const ir::Inst& inst) {
    const Numeric type = numeric(operand_type(inst, 0));
    Opcode direct = opcode(inst.op, type);
    if (sections_.has_fast_math && (inst.flags & ir::kPrecise) == 0) direct = ignoring_nan(direct);
    const bool is_plain = direct.set != Opcode::Set::None && !kNeedsCare[static_cast<size_t>(inst.op)] &&
                          !type.is_narrow() && (inst.flags & ir::kPrecise) == 0 && !sections_.is_for_text;
    return is_plain ? translate(direct, inst) : careful_arithmetic(inst, type, direct);
}

Word FunctionWriter::careful_arithmetic(const ir::Inst& inst, Numeric type, Opcode direct) {
    declarations_.require_arithmetic(type);
    const bool is_identity =
        (inst.op == Op::Any || inst.op == Op::All || inst.op == Op::Bitcast) && operand_type(inst, 0) == inst.type;
    if (is_identity) return operand(inst, 0);

    Word result = 0;
    if (type.is_narrow() && !type.is_float() && (inst.op == Op::Negate || (inst.op == Op::Abs && type.is_signed()))) {
        result = negate_narrow(inst, type);
    } else if (direct.set == Opcode::Set::None || inst.op == Op::Dot) {
        result = special_arithmetic(inst, type);
    } else {
        const Word result_type = declarations_.type(inst.type);
        WordList operands = values(body_->operands(inst));
        // SPIRV-Cross prints `x += y` for `x = x + y`, but not for `x = y + x`.
        if (sections_.is_for_text && updates_second_operand(inst)) std::swap(operands[0], operands[1]);
        result = instruction(direct, result_type, operands);
    }
    if ((inst.flags & ir::kPrecise) != 0 && type.is_float()) {
        uses_.precise_widths |= type.bits;
        const bool gives_float = numeric(inst.type).is_float() && inst.op != Op::Bitcast;
        if (gives_float) sections_.decorate(result, spv::DecorationNoContraction);
    }
    if (inst.op == Op::Remainder && type.is_float()) {
        // A quotient that rounds up to a whole number leaves a tiny remainder of the wrong sign.
        return apply(Op::Multiply, type, {apply(Op::Abs, type, {result}), apply(Op::Sign, type, {operand(inst, 0)})});
    }
    return result;
}

/// Whether the current instruction is a commutative one, whose result is stored where its second operand came from.
bool FunctionWriter::updates_second_operand(const ir::Inst& inst) const {
    if (!ir::has(inst.op, ir::kCommutative) || &inst != &(*body_)[at_]) return false;
    const ir::InstId load = body_->operands(inst)[1].inst(), store = plan_.next_in_place(at_);
    return load && (*body_)[load].op == Op::Load && (*body_)[store].op == Op::Store &&
           body_->operands(store)[0] == body_->operands(load)[0];
}

Word FunctionWriter::special_arithmetic(const ir::Inst& inst, Numeric type) {
    if (inst.op == Op::ShiftLeft || inst.op == Op::ShiftRight) return shift(inst, type);
    const Word left = operand(inst, 0), right = operand(inst, 1);
    switch (inst.op) {
        case Op::Remainder: {
            // Vulkan leaves `OpSRem` undefined for negative operands, and NVIDIA's is unsigned.
            const Word multiple = apply(Op::Multiply, type, {right, apply(Op::Divide, type, {left, right})});
            return apply(Op::Subtract, type, {left, multiple});
        }
        case Op::MultiplyHigh: return multiply_high(type, left, right);
        case Op::Dot: return dot(type, left, right);
        case Op::Scale:
        case Op::MatrixProduct: return typed(product_opcode(inst), inst, {left, right});
        default: throw InternalError(format("SPIR-V has nothing for `{}`", ir::info(inst.op).text));
    }
}

/// NVIDIA widens a narrow negation or absolute value as if it could not wrap, so this hides it: `!x + 1`, with the top
/// bit flipped twice.
Word FunctionWriter::negate_narrow(const ir::Inst& inst, Numeric type) {
    const Word x = operand(inst, 0);
    const uint64_t top = uint64_t{1} << (type.bits - 1);
    const Word flipped = apply(Op::Xor, type, {x, declarations_.constant(type, top - 1)});
    const Word sum = apply(Op::Add, type, {flipped, declarations_.constant(type, 1)});
    const Word negated = apply(Op::Xor, type, {sum, declarations_.constant(type, top)});
    return inst.op == Op::Negate ? negated : apply(Op::Max, type, {x, negated});
}

/// An op from the table whose operands and result are all of `type`.
Word FunctionWriter::apply(Op op, Numeric type, Operands operands) {
    return instruction(opcode(op, type), declarations_.type(type), operands);
}

Word FunctionWriter::shift(const ir::Inst& inst, Numeric type) {
    const ir::Value count = body_->operands(inst)[1];
    Word masked = 0;
    if (const std::optional<uint64_t> known = module_.known_bits(count)) {
        masked = declarations_.constant(type, *known % type.bits);
    } else if (is_below(count, type.bits)) {
        masked = value(count);
    } else {
        masked = apply(Op::And, type, {value(count), declarations_.constant(type, type.bits - 1)});
    }
    return typed(shift_opcode(inst.op, type), inst, {operand(inst, 0), masked});
}

/// Whether a glance at its definition shows each lane of an integer to lie from 0 up to `bound`, at most 64.
bool FunctionWriter::is_below(ir::Value value, uint64_t bound, uint32_t depth) const {
    const auto below = [&](ir::Value inner) { return is_below(inner, bound, depth + 1); };
    if (const ir::ConstantId id = value.constant()) {
        const ir::Constant& constant = module_.constants[id];
        if (constant.kind == ir::ConstantKind::Composite) return std::ranges::all_of(constant.parts, below);
        return constant.kind == ir::ConstantKind::Scalar && constant.bits < bound;
    }
    constexpr uint32_t kDeepest = 3;
    if (depth > kDeepest) return false;

    const ir::Inst& inst = (*body_)[value.inst()];
    const List<ir::Value> operands = body_->operands(inst);
    const bool is_unsigned = !numeric(inst.type).is_signed();
    switch (inst.op) {
        case Op::And: return below(operands[0]) || below(operands[1]);
        case Op::Min: return is_unsigned && (below(operands[0]) || below(operands[1]));
        case Op::Remainder: return is_unsigned && operands[1].constant() && is_below(operands[1], bound + 1);
        case Op::Construct: return std::ranges::all_of(operands, below);
        case Op::Convert: return !numeric(operand_type(inst, 0)).is_float() && below(operands[0]);
        default: return false;
    }
}

Word FunctionWriter::multiply_high(Numeric type, Word left, Word right) {
    if (type.is_narrow()) {
        // No other front end writes extended multiplications this narrow, so drivers cannot be trusted with them.
        const Numeric wide = type.with_bits(32);
        const Word product = apply(Op::Multiply, wide, {resize(left, type, wide), resize(right, type, wide)});
        const Word count = declarations_.constant(wide, type.bits);
        return resize(instruction(spv::OpShiftRightLogical, declarations_.type(wide), {product, count}), wide, type);
    }
    const Word half = declarations_.type(type);
    const spv::Op op = type.is_signed() ? spv::OpSMulExtended : spv::OpUMulExtended;
    return instruction(spv::OpCompositeExtract, half,
                       {instruction(op, declarations_.pair_type(half), {left, right}), 1});
}

Word FunctionWriter::dot(Numeric type, Word left, Word right) {
    const Word scalar = declarations_.type(type.scalar());
    if (type.is_float() && type.lanes > 1) return instruction(spv::OpDot, scalar, {left, right});
    const Word products = apply(Op::Multiply, type, {left, right});
    if (type.lanes == 1) return products;
    Word sum = instruction(spv::OpCompositeExtract, scalar, {products, 0});
    for (uint32_t lane = 1; lane < type.lanes; ++lane) {
        sum = apply(Op::Add, type.scalar(), {sum, instruction(spv::OpCompositeExtract, scalar, {products, lane})});
    }
    return sum;
}

spv::Op FunctionWriter::product_opcode(const ir::Inst& inst) const {
    const ir::TypeKind left = module_.types[operand_type(inst, 0)].kind;
    const ir::TypeKind right = module_.types[operand_type(inst, 1)].kind;
    if (left == ir::TypeKind::Float) return spv::OpFMul;
    const bool from_matrix = left == ir::TypeKind::Matrix;
    if (right == ir::TypeKind::Float) return from_matrix ? spv::OpMatrixTimesScalar : spv::OpVectorTimesScalar;
    if (right == ir::TypeKind::Vector) return spv::OpMatrixTimesVector;
    return from_matrix ? spv::OpMatrixTimesMatrix : spv::OpVectorTimesMatrix;
}

}  // namespace umber::spirv
