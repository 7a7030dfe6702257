#pragma once

#include <cmath>

#include "ir/scalar_bits.h"

namespace umber::ir {

/// A float of any width, whose arithmetic rounds to that width. Going through `double` gives the correctly rounded
/// result of these operations, because it has more than twice the digits of the narrower types.
class Real {
public:
    Real() = default;
    static Real from_bits(uint64_t bits, uint32_t width) { return {float_value(bits, width), width}; }

    double value() const { return value_; }
    uint64_t bits() const { return float_bits(value_, width_); }
    /// The nearest number of the same width.
    Real with(double value) const { return from_bits(float_bits(value, width_), width_); }

    Real operator-() const { return {-value_, width_}; }
    Real operator+(Real other) const { return with(value_ + other.value_); }
    Real operator-(Real other) const { return with(value_ - other.value_); }
    Real operator*(Real other) const { return with(value_ * other.value_); }
    Real operator/(Real other) const { return with(value_ / other.value_); }
    Real sqrt() const { return with(std::sqrt(value_)); }

private:
    Real(double value, uint32_t width) : value_(value), width_(width) {}

    double value_ = 0;
    uint32_t width_ = 64;
};

}  // namespace umber::ir
