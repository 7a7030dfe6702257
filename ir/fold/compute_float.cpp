#include <algorithm>
#include <optional>

#include "ir/fold/compute.h"
#include "ir/fold/real.h"
#include "ir/support/diagnostics.h"

namespace umber::ir {
namespace {

/// The ops whose result is a bool, or an operand with at most its sign changed, so that a NaN keeps its payload.
std::optional<uint64_t> compute_exactly(Op op, uint32_t width, uint64_t a, uint64_t b, double x, double y) {
    switch (op) {
        case Op::Negate: return a ^ sign_bit(width);
        case Op::Abs: return a & ~sign_bit(width);
        case Op::Min: return std::isnan(x) || y < x ? b : a;
        case Op::Max: return std::isnan(x) || x < y ? b : a;
        case Op::Equal: return x == y;
        case Op::NotEqual: return x != y;
        case Op::Less: return x < y;
        case Op::LessEqual: return x <= y;
        case Op::Greater: return x > y;
        case Op::GreaterEqual: return x >= y;
        case Op::IsNan: return std::isnan(x);
        case Op::IsInfinite: return std::isinf(x);
        default: return std::nullopt;
    }
}

double smooth_step(Real low, Real high, Real x) {
    const Real t = x.with(std::clamp(((x - low) / (high - low)).value(), 0.0, 1.0));
    return (t * t * (x.with(3) - x.with(2) * t)).value();
}

double clamp(double x, double low, double high) {
    const double raised = std::isnan(x) || x < low ? low : x;
    return std::isnan(raised) || high < raised ? high : raised;
}

/// The result before its last rounding.
double compute_real(Op op, uint32_t width, Real a, Real b, Real c) {
    const double x = a.value();
    const double y = b.value();
    const double z = c.value();
    switch (op) {
        case Op::Add: return x + y;
        case Op::Subtract: return x - y;
        case Op::Multiply: return x * y;
        case Op::Divide: return x / y;
        case Op::Remainder: return std::fmod(x, y);
        case Op::Sign: return x > 0 ? 1 : x < 0 ? -1 : 0;
        case Op::Clamp: return clamp(x, y, z);
        case Op::Floor: return std::floor(x);
        case Op::Ceil: return std::ceil(x);
        case Op::Trunc: return std::trunc(x);
        case Op::RoundEven: return std::nearbyint(x);
        case Op::FractFloor: return x - std::floor(x);
        case Op::ModFloor: return x - (b * a.with(std::floor((a / b).value()))).value();
        case Op::Sqrt: return std::sqrt(x);
        case Op::InverseSqrt: return 1 / std::sqrt(x);
        case Op::MulAdd:
            return width == 32 ? std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z))
                               : std::fma(x, y, z);
        case Op::Mix: return (a * (a.with(1) - c) + b * c).value();
        case Op::Step: return y < x ? 0 : 1;
        case Op::SmoothStep: return smooth_step(a, b, c);
        case Op::Pow: return std::pow(x, y);
        case Op::Exp: return std::exp(x);
        case Op::Exp2: return std::exp2(x);
        case Op::Ln: return std::log(x);
        case Op::Log2: return std::log2(x);
        case Op::Sin: return std::sin(x);
        case Op::Cos: return std::cos(x);
        case Op::Tan: return std::tan(x);
        case Op::Asin: return std::asin(x);
        case Op::Acos: return std::acos(x);
        case Op::Atan: return std::atan(x);
        case Op::Atan2: return std::atan2(x, y);
        case Op::Sinh: return std::sinh(x);
        case Op::Cosh: return std::cosh(x);
        case Op::Tanh: return std::tanh(x);
        case Op::Asinh: return std::asinh(x);
        case Op::Acosh: return std::acosh(x);
        case Op::Atanh: return std::atanh(x);
        default: throw InternalError(format("`{}` does not take floats", info(op).text));
    }
}

/// Where SPIR-V and GLSL.std.450 leave the result undefined.
bool is_outside_domain(Op op, double x, double y, double z) {
    switch (op) {
        case Op::Remainder:
        case Op::ModFloor: return y == 0;
        case Op::Sign: return std::isnan(x);
        case Op::Clamp: return y > z;
        case Op::Step: return std::isnan(x) || std::isnan(y);
        case Op::SmoothStep: return !(x < y) || std::isnan(z);
        case Op::Sqrt: return x < 0;
        case Op::InverseSqrt:
        case Op::Ln:
        case Op::Log2: return x <= 0;
        case Op::Pow: return x < 0 || (x == 0 && y <= 0);
        case Op::Asin:
        case Op::Acos: return std::fabs(x) > 1;
        case Op::Atan2: return x == 0 && y == 0;
        case Op::Acosh: return x < 1;
        case Op::Atanh: return std::fabs(x) >= 1;
        default: return false;
    }
}

}  // namespace

Computed compute_float(Op op, uint32_t width, uint64_t a, uint64_t b, uint64_t c, uint64_t& out) {
    const Real x = Real::from_bits(a, width);
    const Real y = Real::from_bits(b, width);
    if (const std::optional<uint64_t> bits = compute_exactly(op, width, a, b, x.value(), y.value())) {
        out = *bits;
        return Computed::Exact;
    }
    const Real z = Real::from_bits(c, width);
    out = float_bits(compute_real(op, width, x, y, z), width);
    return is_outside_domain(op, x.value(), y.value(), z.value()) ? Computed::Unspecified : Computed::Exact;
}

}  // namespace umber::ir
