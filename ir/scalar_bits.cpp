#include "ir/scalar_bits.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace umber::ir {
namespace {

constexpr int kHalfFractionBits = 10;
constexpr int kHalfMinExponent = -14;
constexpr uint64_t kHalfInfinity = 0x7c00;

double half_magnitude(uint64_t bits) {
    if (bits > kHalfInfinity) return std::numeric_limits<double>::quiet_NaN();
    if (bits == kHalfInfinity) return std::numeric_limits<double>::infinity();
    // Subnormals share the scale of the first normal binade, and lack only its leading one.
    const uint64_t binade = std::max<uint64_t>(bits >> kHalfFractionBits, 1) - 1;
    const uint64_t significand = bits - (binade << kHalfFractionBits);
    return std::ldexp(static_cast<double>(significand),
                      static_cast<int>(binade) + kHalfMinExponent - kHalfFractionBits);
}

uint64_t half_bits(double magnitude) {
    if (magnitude >= 65536.0) return kHalfInfinity;
    const int exponent = magnitude == 0 ? kHalfMinExponent : std::max(std::ilogb(magnitude), kHalfMinExponent);
    const double significand = std::nearbyint(std::ldexp(magnitude, kHalfFractionBits - exponent));
    // A significand that rounds up to the next power of two carries into the exponent.
    return (static_cast<uint64_t>(exponent - kHalfMinExponent) << kHalfFractionBits) +
           static_cast<uint64_t>(significand);
}

}  // namespace

double float_value(uint64_t bits, uint32_t width) {
    if (width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    if (width == 64) return std::bit_cast<double>(bits);
    const double magnitude = half_magnitude(bits & width_mask(15));
    return (bits & sign_bit(16)) != 0 ? -magnitude : magnitude;
}

uint64_t float_bits(double value, uint32_t width) {
    if (width == 32) return std::isnan(value) ? 0x7fc00000 : std::bit_cast<uint32_t>(static_cast<float>(value));
    if (width == 64) return std::isnan(value) ? 0x7ff8000000000000 : std::bit_cast<uint64_t>(value);
    if (std::isnan(value)) return 0x7e00;
    return half_bits(std::fabs(value)) | (std::signbit(value) ? sign_bit(16) : 0);
}

}  // namespace umber::ir
