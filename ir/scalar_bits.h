// Scalars of every width as the bits that `Constant` holds: zero-extended to 64.
#pragma once

#include <cstdint>

namespace umber::ir {

/// All ones in the lowest `width` bits, for a width from 1 to 64.
constexpr uint64_t width_mask(uint32_t width) { return UINT64_MAX >> (64 - width); }
constexpr uint64_t sign_bit(uint32_t width) { return uint64_t{1} << (width - 1); }
constexpr int64_t sign_extend(uint64_t bits, uint32_t width) {
    return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

/// The value of a float that is 16, 32 or 64 bits wide.
double float_value(uint64_t bits, uint32_t width);
/// Rounds to nearest, ties to even. Every NaN becomes the positive quiet one, so that no result depends on the host.
uint64_t float_bits(double value, uint32_t width);

}  // namespace umber::ir
