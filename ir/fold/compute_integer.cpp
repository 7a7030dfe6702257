#include <bit>

#include "ir/fold/compute.h"
#include "ir/scalar_bits.h"
#include "ir/support/diagnostics.h"

namespace umber::ir {
namespace {

uint64_t multiply_high(uint64_t a, uint64_t b, uint32_t width, bool is_signed) {
    if (is_signed) return static_cast<uint64_t>((__int128_t{sign_extend(a, width)} * sign_extend(b, width)) >> width);
    return static_cast<uint64_t>((__uint128_t{a} * b) >> width);
}

uint64_t reverse_bits(uint64_t bits, uint32_t width) {
    uint64_t reversed = 0;
    for (uint32_t bit = 0; bit < width; ++bit) reversed = reversed << 1 | (bits >> bit & 1);
    return reversed;
}

Computed divide(Op op, uint64_t a, uint64_t b, uint32_t width, bool is_signed, uint64_t& out) {
    const int64_t x = sign_extend(a, width);
    const int64_t y = sign_extend(b, width);
    if (y == 0 || (is_signed && y == -1 && x == sign_extend(sign_bit(width), width))) return Computed::Fault;
    if (is_signed) {
        out = static_cast<uint64_t>(op == Op::Divide ? x / y : x % y) & width_mask(width);
    } else {
        out = op == Op::Divide ? a / b : a % b;
    }
    return Computed::Exact;
}

}  // namespace

Computed compute_integer(Op op, NumberShape shape, uint64_t a, uint64_t b, uint64_t c, uint64_t& out) {
    const uint32_t width = shape.width;
    const bool is_signed = shape.kind == TypeKind::Signed;
    // Flipping the sign bit makes unsigned order agree with signed order.
    const uint64_t bias = is_signed ? sign_bit(width) : 0;
    const auto less = [&](uint64_t x, uint64_t y) { return (x ^ bias) < (y ^ bias); };
    Computed status = Computed::Exact;
    uint64_t result = 0;
    switch (op) {
        case Op::Add: result = a + b; break;
        case Op::Subtract: result = a - b; break;
        case Op::Multiply: result = a * b; break;
        case Op::Divide:
        case Op::Remainder: return divide(op, a, b, width, is_signed, out);
        case Op::Negate: result = 0 - a; break;
        case Op::MultiplyHigh: result = multiply_high(a, b, width, is_signed); break;
        case Op::And: result = a & b; break;
        case Op::Or: result = a | b; break;
        case Op::Xor: result = a ^ b; break;
        case Op::Not: result = ~a; break;
        case Op::ShiftLeft: result = a << (b & (width - 1)); break;
        case Op::ShiftRight:
            result =
                is_signed ? static_cast<uint64_t>(sign_extend(a, width) >> (b & (width - 1))) : a >> (b & (width - 1));
            break;
        case Op::CountOnes: result = static_cast<uint64_t>(std::popcount(a)); break;
        case Op::ReverseBits: result = reverse_bits(a, width); break;
        case Op::LowestBit: result = a == 0 ? UINT64_MAX : static_cast<uint64_t>(std::countr_zero(a)); break;
        case Op::HighestBit: result = static_cast<uint64_t>(63 - std::countl_zero(a)); break;
        case Op::Equal: result = a == b ? 1 : 0; break;
        case Op::NotEqual: result = a != b ? 1 : 0; break;
        case Op::Less: result = less(a, b) ? 1 : 0; break;
        case Op::LessEqual: result = less(b, a) ? 0 : 1; break;
        case Op::Greater: result = less(b, a) ? 1 : 0; break;
        case Op::GreaterEqual: result = less(a, b) ? 0 : 1; break;
        case Op::Abs: result = less(a, 0) ? 0 - a : a; break;
        case Op::Sign: result = less(a, 0) ? UINT64_MAX : std::min<uint64_t>(a, 1); break;
        case Op::Min: result = less(b, a) ? b : a; break;
        case Op::Max: result = less(a, b) ? b : a; break;
        case Op::Clamp:
            result = less(a, b) ? b : a;
            result = less(c, result) ? c : result;
            if (less(c, b)) status = Computed::Unspecified;
            break;
        default: throw InternalError(format("`{}` does not take integers", info(op).text));
    }
    out = result & width_mask(width);
    return status;
}

}  // namespace umber::ir
