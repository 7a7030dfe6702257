// `as` between numbers. A change of width is the only thing that the storage features allow on a narrow scalar, so
// other conversions go by way of 32 bits: a shader that only reads and writes narrow data needs no narrow arithmetic.
#include <algorithm>
#include <cmath>

#include "backends/spirv/function_writer.h"
#include "ir/scalar_bits.h"

namespace umber::spirv {

using ir::Op;

namespace {

Numeric widened(Numeric type) { return type.with_bits(std::max(type.bits, 32U)); }

}  // namespace

Word FunctionWriter::convert(const ir::Inst& inst) {
    const Numeric from = numeric(operand_type(inst, 0)), to = numeric(inst.type);
    const Word value = operand(inst, 0);
    if ((inst.flags & ir::kPrecise) != 0 && from.is_float()) uses_.precise_widths |= from.bits;
    if (from == to) return value;
    if (from.is_bool()) return bool_to_number(value, to);
    if (from.is_float() == to.is_float()) return resize(value, from, to);

    const Word wide = resize(value, from, widened(from));
    if (to.is_float()) {
        return instruction(from.is_signed() ? spv::OpConvertSToF : spv::OpConvertUToF, declarations_.type(to), {wide});
    }
    const Word integer = inst.op == Op::Convert ? saturate(wide, widened(from), to) : truncate(wide, widened(to));
    return resize(integer, widened(to), to);
}

Word FunctionWriter::bool_to_number(Word value, Numeric to) {
    const Word type = declarations_.type(to);
    const uint64_t one = to.is_float() ? ir::float_bits(1, to.bits) : 1;
    return instruction(spv::OpSelect, type, {value, declarations_.constant(to, one), declarations_.constant(to, 0)});
}

/// From float to float, or from integer to integer, which extends by the sign of the source.
Word FunctionWriter::resize(Word value, Numeric from, Numeric to) {
    if (from == to) return value;
    if (from.bits == to.bits) return instruction(spv::OpBitcast, declarations_.type(to), {value});
    if (from.is_float()) return instruction(spv::OpFConvert, declarations_.stored_type(to), {value});

    const bool is_signed = to.bits > from.bits ? from.is_signed() : to.is_signed();
    if (is_signed) return instruction(spv::OpSConvert, declarations_.stored_type(to), {value});
    // `OpUConvert` only gives unsigned types.
    const Numeric resized = to.unsigned_integers(to.bits);
    return resize(instruction(spv::OpUConvert, declarations_.stored_type(resized), {value}), resized, to);
}

/// From a float to an integer that can hold it.
Word FunctionWriter::truncate(Word value, Numeric to) {
    return instruction(to.is_signed() ? spv::OpConvertFToS : spv::OpConvertFToU, declarations_.type(to), {value});
}

/// From an f32 or f64 to the range of `to`, in an integer of at least 32 bits. The conversion itself is undefined out
/// of range, so the float is clamped first.
Word FunctionWriter::saturate(Word value, Numeric from, Numeric to) {
    const Numeric integer = widened(to);
    const Word integer_type = declarations_.type(integer);
    const auto floating = [&](double number) {
        return declarations_.constant(from, ir::float_bits(number, from.bits));
    };
    const auto replace_if = [&](spv::Op test, Operands operands, uint64_t replacement, Word otherwise) {
        const Word holds = instruction(test, declarations_.type(from.bools()), operands);
        return instruction(spv::OpSelect, integer_type,
                           {holds, declarations_.constant(integer, replacement), otherwise});
    };

    const int magnitude_bits = static_cast<int>(to.is_signed() ? to.bits - 1 : to.bits);
    const int lost_bits = std::max(0, magnitude_bits - (from.bits == 32 ? 24 : 53));
    const double too_large = std::ldexp(1, magnitude_bits);
    const double highest = too_large - std::ldexp(1, lost_bits);
    const double lowest = to.is_signed() ? -too_large : 0;

    Word result = truncate(apply(Op::Clamp, from, {value, floating(lowest), floating(highest)}), integer);
    // Where no float equals the largest integer, the clamp stops short of it.
    if (lost_bits > 0) {
        const uint64_t largest = ir::width_mask(static_cast<uint32_t>(magnitude_bits));
        result = replace_if(spv::OpFOrdGreaterThanEqual, {value, floating(too_large)}, largest, result);
    }
    // The clamp turns NaN into `lowest`, which is only right if that is 0.
    return to.is_signed() ? replace_if(spv::OpIsNan, {value}, 0, result) : result;
}

}  // namespace umber::spirv
