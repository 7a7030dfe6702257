#include "ir/fold/fold.h"

#include <algorithm>

#include "ir/fold/compute.h"
#include "ir/support/small_vector.h"

namespace umber::ir {
namespace {

constexpr size_t kMostOperands = 3;

/// Computes with the default value of any specialization constant.
ConstantId fold_defaults(Module& module, Op op, TypeId type, List<Value> operands) {
    const NumberShape result = shape_of(module.types, type);
    if (result.kind == TypeKind::Void) return {};
    uint64_t bits[kMostOperands + 1][NumberShape::kMostScalars] = {};
    Numbers numbers[kMostOperands];
    for (size_t index = 0; index < operands.size(); ++index) {
        const ConstantId operand = operands[index].constant();
        numbers[index] = {shape_of(module.types, module.constants[operand].type), bits[index]};
        write_bits(module, operand, bits[index]);
    }
    uint64_t* out = bits[kMostOperands];
    if (compute(op, result, {numbers, operands.size()}, out) != Computed::Exact) return {};
    return constant_from_bits(module, type, out);
}

}  // namespace

ConstantId fold(Module& module, Op op, TypeId type, List<Value> operands) {
    for (const Value operand : operands) {
        if (!operand.constant() || module.constants[operand.constant()].is_specialized()) return {};
    }
    return fold_defaults(module, op, type, operands);
}

ConstantId constant_from_bits(Module& module, TypeId type, const uint64_t* bits) {
    if (module.types[type].is_scalar()) return module.scalar(type, *bits);
    const uint64_t* end = bits + module.types[type].scalar_count;
    if (std::all_of(bits, end, [](uint64_t scalar) { return scalar == 0; })) return module.zero(type);
    SmallVector<ConstantId> parts;
    for (uint32_t index = 0; bits != end; ++index) {
        const TypeId member = module.types.member(type, index);
        parts.push_back(constant_from_bits(module, member, bits));
        bits += module.types[member].scalar_count;
    }
    return module.composite(type, parts);
}

void write_bits(const Module& module, ConstantId id, uint64_t* bits) {
    const Constant& constant = module.constants[id];
    if (constant.kind == ConstantKind::Scalar || constant.is_specialized()) *bits = constant.bits;
    if (constant.kind != ConstantKind::Composite) return;
    for (const ConstantId part : constant.parts) {
        write_bits(module, part, bits);
        bits += module.types[module.constants[part].type].scalar_count;
    }
}

ConstantId Module::spec_op(Op op, TypeId type, List<ConstantId> operands) {
    SmallVector<Value> values;
    for (const ConstantId operand : operands) values.push_back(operand);
    if (!is_arithmetic(op)) return {};
    if (const ConstantId folded = fold(*this, op, type, values)) return folded;

    const auto is_whole = [&](TypeId id) { return id == TypeTable::kBool || types[id].is_integer(); };
    const auto is_operand = [&](ConstantId id) { return is_whole(constants[id].type) && !is_undefined(id); };
    if (!is_whole(type) || !std::all_of(operands.begin(), operands.end(), is_operand)) return {};
    if (op == Op::Convert && constants[operands[0]].type == type) return operands[0];
    if (op == Op::Min || op == Op::Max) {
        const ConstantId is_first = spec_op(op == Op::Min ? Op::Less : Op::Greater, TypeTable::kBool, operands);
        return spec_op(Op::Select, type, std::array{is_first, operands[0], operands[1]});
    }
    const ConstantId default_value = can_specialize(op) ? fold_defaults(*this, op, type, values) : ConstantId();
    if (!default_value) return {};
    return constants.intern({.kind = ConstantKind::SpecOp,
                             .op = op,
                             .type = type,
                             .bits = constants[default_value].bits,
                             .parts = operands});
}

}  // namespace umber::ir
