// Spreads an op over its lanes, and holds the conversions.
#include "ir/fold/compute.h"

#include <algorithm>
#include <cmath>

#include "ir/scalar_bits.h"

namespace umber::ir {
namespace {

template <class Integer>
uint64_t integer_to_float(Integer value, uint32_t width) {
    // Going through `double` would round twice.
    return float_bits(width == 32 ? static_cast<float>(value) : static_cast<double>(value), width);
}

/// Saturates, and tells whether it had to.
Computed float_to_integer(double value, NumberShape to, uint64_t& out) {
    const bool is_signed = to.kind == TypeKind::Signed;
    const double end = std::ldexp(1.0, to.width - (is_signed ? 1 : 0));
    const double whole = std::trunc(value);
    if (whole >= (is_signed ? -end : 0.0) && whole < end) {
        out = is_signed ? static_cast<uint64_t>(static_cast<int64_t>(whole)) & width_mask(to.width)
                        : static_cast<uint64_t>(whole);
        return Computed::Exact;
    }
    const uint64_t least = is_signed ? sign_bit(to.width) : 0;
    out = std::isnan(value) ? 0 : value < 0 ? least : least ^ width_mask(to.width);
    return Computed::Unspecified;
}

Computed convert(Op op, NumberShape from, NumberShape to, uint64_t bits, uint64_t& out) {
    const int64_t extended = sign_extend(bits, from.width);
    const bool is_signed = from.kind == TypeKind::Signed;
    if (from.kind == TypeKind::Float) {
        const double value = float_value(bits, from.width);
        if (to.kind != TypeKind::Float) {
            const Computed status = float_to_integer(value, to, out);
            return op == Op::Convert ? Computed::Exact : status;
        }
        out = from.width == to.width ? bits : float_bits(value, to.width);
    } else if (to.kind == TypeKind::Float) {
        out = is_signed ? integer_to_float(extended, to.width) : integer_to_float(bits, to.width);
    } else {
        out = (is_signed ? static_cast<uint64_t>(extended) : bits) & width_mask(to.width);
    }
    return Computed::Exact;
}

/// The first lane holds the lowest bits.
void bitcast(const Numbers& from, NumberShape to, uint64_t* out) {
    std::fill_n(out, to.count(), 0);
    for (uint32_t bit = 0; bit < to.count() * to.width; bit += 8) {
        const uint64_t byte = from.bits[bit / from.shape.width] >> (bit % from.shape.width) & 0xff;
        out[bit / to.width] |= byte << (bit % to.width);
    }
}

enum class Encoding : uint8_t { Unorm, Snorm, Half };

Encoding encoding_of(Op op) {
    if (op == Op::PackHalf2x16 || op == Op::UnpackHalf2x16) return Encoding::Half;
    const bool is_signed =
        op == Op::PackSnorm4x8 || op == Op::PackSnorm2x16 || op == Op::UnpackSnorm4x8 || op == Op::UnpackSnorm2x16;
    return is_signed ? Encoding::Snorm : Encoding::Unorm;
}

/// The code of 1.0.
float full_scale(Encoding encoding, uint32_t width) {
    return static_cast<float>(width_mask(encoding == Encoding::Snorm ? width - 1 : width));
}

Computed pack(Encoding encoding, const Numbers& lanes, uint64_t& out) {
    const uint32_t width = 32U / lanes.shape.rows;
    Computed status = Computed::Exact;
    out = 0;
    for (uint32_t lane = 0; lane < lanes.shape.rows; ++lane) {
        const auto value = static_cast<float>(float_value(lanes.bits[lane], 32));
        uint64_t code = 0;
        if (encoding == Encoding::Half) {
            code = float_bits(value, 16);
        } else if (std::isnan(value)) {
            status = Computed::Unspecified;
        } else {
            const float clamped = std::clamp(value, encoding == Encoding::Snorm ? -1.0F : 0.0F, 1.0F);
            code = static_cast<uint64_t>(std::llrint(clamped * full_scale(encoding, width))) & width_mask(width);
        }
        out |= code << (lane * width);
    }
    return status;
}

void unpack(Encoding encoding, uint64_t word, uint32_t lanes, uint64_t* out) {
    const uint32_t width = 32 / lanes;
    for (uint32_t lane = 0; lane < lanes; ++lane) {
        const uint64_t code = word >> (lane * width) & width_mask(width);
        const auto whole =
            encoding == Encoding::Snorm ? static_cast<float>(sign_extend(code, width)) : static_cast<float>(code);
        const double value =
            encoding == Encoding::Half ? float_value(code, 16) : std::max(whole / full_scale(encoding, width), -1.0F);
        out[lane] = float_bits(value, 32);
    }
}

Computed compute_lanes(Op op, NumberShape result, List<Numbers> operands, uint64_t* out) {
    const NumberShape shape = operands[0].shape;
    const uint64_t* a = operands[0].bits;
    const uint64_t* b = operands[operands.size() > 1 ? 1 : 0].bits;
    const uint64_t* c = operands.back().bits;
    Computed worst = Computed::Exact;
    for (uint32_t lane = 0; lane < result.rows; ++lane) {
        if (info(op).shape == OpShape::Conversion) {
            worst = std::max(worst, convert(op, shape, result, a[lane], out[lane]));
        } else if (shape.kind == TypeKind::Float) {
            worst = std::max(worst, compute_float(op, shape.width, a[lane], b[lane], c[lane], out[lane]));
        } else {
            worst = std::max(worst, compute_integer(op, shape, a[lane], b[lane], c[lane], out[lane]));
        }
    }
    return worst;
}

/// `any`, `all`, and `dot` of integers.
uint64_t reduce_integers(Op op, List<Numbers> operands) {
    const NumberShape shape = operands[0].shape;
    uint64_t sum = 0;
    for (uint32_t lane = 0; lane < shape.rows; ++lane) sum += operands[0].bits[lane] * operands.back().bits[lane];
    if (op == Op::Dot) return sum & width_mask(shape.width);
    return (op == Op::Any ? sum != 0 : sum == shape.rows) ? 1 : 0;
}

Computed compute_special(Op op, NumberShape result, List<Numbers> operands, uint64_t* out) {
    const Numbers& first = operands[0];
    switch (op) {
        case Op::ExtractLane:
            if (operands[1].bits[0] >= first.shape.rows) return Computed::Fault;
            out[0] = first.bits[operands[1].bits[0]];
            break;
        case Op::Select:
            for (uint32_t index = 0; index < result.count(); ++index) {
                out[index] = operands[first.bits[first.shape.rows == 1 ? 0 : index] != 0 ? 1 : 2].bits[index];
            }
            break;
        case Op::Bitcast: bitcast(first, result, out); break;
        case Op::Transpose:
            for (uint32_t index = 0; index < result.count(); ++index) {
                out[index] = first.bits[index % result.rows * result.columns + index / result.rows];
            }
            break;
        default: return compute_geometry(op, result, operands, out);
    }
    return Computed::Exact;
}

}  // namespace

NumberShape shape_of(const TypeTable& types, TypeId type) {
    NumberShape shape;
    const Type* level = &types[type];
    if (level->kind == TypeKind::Matrix) {
        shape.columns = static_cast<uint8_t>(level->count);
        level = &types[level->element];
    }
    if (level->kind == TypeKind::Vector) {
        shape.rows = static_cast<uint8_t>(level->count);
        level = &types[level->element];
    }
    if (!level->is_scalar()) return {};
    shape.kind = level->kind;
    shape.width = std::max<uint8_t>(level->bits, 1);
    return shape;
}

Computed compute(Op op, NumberShape result, List<Numbers> operands, uint64_t* out) {
    switch (info(op).shape) {
        case OpShape::Special: return compute_special(op, result, operands, out);
        case OpShape::Pack2:
        case OpShape::Pack4: return pack(encoding_of(op), operands[0], out[0]);
        case OpShape::Unpack2:
        case OpShape::Unpack4: unpack(encoding_of(op), operands[0].bits[0], result.rows, out); return Computed::Exact;
        case OpShape::Reduction:
        case OpShape::PairReduction:
            if (result.kind == TypeKind::Float) return compute_geometry(op, result, operands, out);
            out[0] = reduce_integers(op, operands);
            return Computed::Exact;
        default:
            return has(op, kMixesLanes) ? compute_geometry(op, result, operands, out)
                                        : compute_lanes(op, result, operands, out);
    }
}

}  // namespace umber::ir
