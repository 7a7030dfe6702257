#include "backends/interpreter/kernels.h"

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

namespace umber::interpreter {
namespace {

using ir::NumberShape;
using ir::Op;
using ir::TypeKind;

template <class T>
[[gnu::always_inline]] inline T from_cell(uint64_t cell) {
    if constexpr (std::is_same_v<T, float>) {
        return __builtin_bit_cast(float, static_cast<uint32_t>(cell));
    } else {
        return static_cast<T>(cell);
    }
}

/// There is one NaN, as in `ir::float_bits`.
template <class T>
[[gnu::always_inline]] inline uint64_t to_cell(T value) {
    if constexpr (std::is_same_v<T, float>) {
        return __builtin_isnan(value) ? 0x7fc00000 : __builtin_bit_cast(uint32_t, value);
    } else if constexpr (std::is_same_v<T, int32_t>) {
        return static_cast<uint32_t>(value);
    } else {
        return value;
    }
}

/// A kernel that gives `expression` of `x`, `y` and `z`, the operands' scalars as `T`.
#define UMBER_KERNEL(T, expression)                                       \
    +[](const KernelOperands& operands) {                                 \
        const auto [out, a, b, c, lanes, stride, size, shape] = operands; \
        for (size_t start = 0; start < size * stride; start += stride) {  \
            for (size_t at = start; at < start + lanes; ++at) {           \
                [[maybe_unused]] const T x = from_cell<T>(a[at]);         \
                [[maybe_unused]] const T y = from_cell<T>(b[at]);         \
                [[maybe_unused]] const T z = from_cell<T>(c[at]);         \
                out[at] = to_cell(expression);                            \
            }                                                             \
        }                                                                 \
    }

template <class T>
Kernel comparison(Op op) {
    switch (op) {
        case Op::Equal: return UMBER_KERNEL(T, x == y);
        case Op::NotEqual: return UMBER_KERNEL(T, x != y);
        case Op::Less: return UMBER_KERNEL(T, x < y);
        case Op::LessEqual: return UMBER_KERNEL(T, x <= y);
        case Op::Greater: return UMBER_KERNEL(T, x > y);
        case Op::GreaterEqual: return UMBER_KERNEL(T, x >= y);
        default: return nullptr;
    }
}

template <class T>
Kernel ordering(Op op) {
    if (op == Op::Min) return UMBER_KERNEL(T, y < x ? y : x);
    if (op == Op::Max) return UMBER_KERNEL(T, x < y ? y : x);
    return comparison<T>(op);
}

/// For 32-bit integers of either sign.
Kernel wrapping(Op op) {
    switch (op) {
        case Op::Add: return UMBER_KERNEL(uint32_t, x + y);
        case Op::Subtract: return UMBER_KERNEL(uint32_t, x - y);
        case Op::Multiply: return UMBER_KERNEL(uint32_t, x * y);
        case Op::Negate: return UMBER_KERNEL(uint32_t, 0 - x);
        case Op::Not: return UMBER_KERNEL(uint32_t, ~x);
        case Op::ShiftLeft: return UMBER_KERNEL(uint32_t, x << y % 32);
        default: return nullptr;
    }
}

Kernel for_integers(Op op, NumberShape shape) {
    if (op == Op::And) return UMBER_KERNEL(uint64_t, x & y);
    if (op == Op::Or) return UMBER_KERNEL(uint64_t, x | y);
    if (op == Op::Xor) return UMBER_KERNEL(uint64_t, x ^ y);
    if (op == Op::Not && shape.kind == TypeKind::Bool) return UMBER_KERNEL(uint64_t, x ^ 1);
    if (const Kernel kernel = shape.width == 32 ? wrapping(op) : nullptr) return kernel;
    if (shape.kind != TypeKind::Signed) {
        return op == Op::ShiftRight && shape.width == 32 ? UMBER_KERNEL(uint32_t, x >> y % 32) : ordering<uint64_t>(op);
    }
    if (shape.width != 32) return nullptr;
    return op == Op::ShiftRight ? UMBER_KERNEL(int32_t, x >> (y & 31)) : ordering<int32_t>(op);
}

template <class Integer>
Integer saturate(float x) {
    using Limits = std::numeric_limits<Integer>;
    if (std::isnan(x)) return 0;
    if (x <= static_cast<float>(Limits::min())) return Limits::min();
    return x >= static_cast<float>(Limits::max()) ? Limits::max() : static_cast<Integer>(x);
}

Kernel conversion(NumberShape from, NumberShape to) {
    if (to.width != 32) return nullptr;
    if (from.kind == TypeKind::Float) {
        if (from.width != 32 || to.kind == TypeKind::Float) return nullptr;
        if (to.kind == TypeKind::Signed) return UMBER_KERNEL(float, saturate<int32_t>(x));
        return UMBER_KERNEL(float, saturate<uint32_t>(x));
    }
    if (from.kind == TypeKind::Signed && from.width < 32) return nullptr;
    if (to.kind != TypeKind::Float) return UMBER_KERNEL(uint32_t, x);
    if (from.width > 32) return nullptr;
    if (from.kind == TypeKind::Signed) return UMBER_KERNEL(int32_t, static_cast<float>(x));
    return UMBER_KERNEL(uint32_t, static_cast<float>(x));
}

/// Column by column, `a` times `b`. A vector on the left is a row, which makes this `dot` too.
void product(const KernelOperands& operands) {
    const auto [out, a, b, c, lanes, stride, size, shape] = operands;
    const size_t rows = shape.columns == 1 ? 1 : shape.rows;
    const size_t terms = shape.count() / rows;
    for (size_t entry = 0; entry < size; ++entry) {
        const uint64_t* row = a + entry % rows * stride;
        const uint64_t* column = b + entry / rows * terms * stride;
        for (size_t lane = 0; lane < lanes; ++lane) {
            float sum = from_cell<float>(row[lane]) * from_cell<float>(column[lane]);
            for (size_t term = 1; term < terms; ++term) {
                sum +=
                    from_cell<float>(row[term * rows * stride + lane]) * from_cell<float>(column[term * stride + lane]);
            }
            out[entry * stride + lane] = to_cell(sum);
        }
    }
}

/// One lane's operands and result, for the ops that mix a vector's components.
struct Lane {
    const KernelOperands& operands;
    size_t index;

    float a(size_t scalar) const { return from_cell<float>(operands.a[scalar * operands.stride + index]); }
    float b(size_t scalar) const { return from_cell<float>(operands.b[scalar * operands.stride + index]); }
    void give(size_t scalar, float value) const { operands.out[scalar * operands.stride + index] = to_cell(value); }

    template <class Term>
    float sum(Term term) const {
        float total = term(0);
        for (size_t i = 1; i < operands.a_shape.rows; ++i) total += term(i);
        return total;
    }
    float length() const {
        return std::sqrt(sum([this](size_t i) { return a(i) * a(i); }));
    }
};

template <void (*Compute)(Lane)>
void each_lane(const KernelOperands& operands) {
    for (size_t index = 0; index < operands.lanes; ++index) Compute({operands, index});
}

void scale(Lane lane) {
    for (size_t i = 0; i < lane.operands.size; ++i) lane.give(i, lane.a(i) * lane.b(0));
}

void length(Lane lane) { lane.give(0, lane.length()); }

void distance(Lane lane) {
    lane.give(0, std::sqrt(lane.sum([&](size_t i) { return (lane.a(i) - lane.b(i)) * (lane.a(i) - lane.b(i)); })));
}

void normalize(Lane lane) {
    const float size = lane.length();
    for (size_t i = 0; i < lane.operands.size; ++i) lane.give(i, lane.a(i) / size);
}

void reflect(Lane lane) {
    const float twice = 2 * lane.sum([&](size_t i) { return lane.a(i) * lane.b(i); });
    for (size_t i = 0; i < lane.operands.size; ++i) lane.give(i, lane.a(i) - twice * lane.b(i));
}

void cross(Lane lane) {
    for (size_t i = 0; i < 3; ++i) {
        lane.give(i, lane.a((i + 1) % 3) * lane.b((i + 2) % 3) - lane.b((i + 1) % 3) * lane.a((i + 2) % 3));
    }
}

/// `min` and `max` go by bits, so that a NaN keeps its payload.
uint64_t replace_if(bool replaces, uint64_t kept, uint64_t other) {
    return replaces || std::isnan(from_cell<float>(kept)) ? other : kept;
}

float clamp(float x, float low, float high) {
    const float raised = std::isnan(x) || x < low ? low : x;
    return std::isnan(raised) || high < raised ? high : raised;
}

Kernel for_floats(Op op, NumberShape shape) {
    const bool is_vector = shape.rows > 1;
    switch (op) {
        case Op::Add: return UMBER_KERNEL(float, x + y);
        case Op::Subtract: return UMBER_KERNEL(float, x - y);
        case Op::Multiply: return UMBER_KERNEL(float, x* y);
        case Op::Divide: return UMBER_KERNEL(float, x / y);
        case Op::Negate: return UMBER_KERNEL(uint32_t, x ^ 0x80000000);
        case Op::Abs: return UMBER_KERNEL(uint32_t, x & 0x7fffffff);
        case Op::Min: return UMBER_KERNEL(uint64_t, replace_if(from_cell<float>(y) < from_cell<float>(x), x, y));
        case Op::Max: return UMBER_KERNEL(uint64_t, replace_if(from_cell<float>(x) < from_cell<float>(y), x, y));
        case Op::Clamp: return UMBER_KERNEL(float, clamp(x, y, z));
        case Op::Floor: return UMBER_KERNEL(float, std::floor(x));
        case Op::FractFloor: return UMBER_KERNEL(float, x - std::floor(x));
        case Op::Sqrt: return UMBER_KERNEL(float, std::sqrt(x));
        case Op::InverseSqrt: return UMBER_KERNEL(float, static_cast<float>(1 / std::sqrt(double{x})));
        case Op::MulAdd: return UMBER_KERNEL(float, std::fma(x, y, z));
        case Op::Mix: return UMBER_KERNEL(float, x*(1 - z) + y * z);
        case Op::Dot:
        case Op::MatrixProduct: return product;
        case Op::Scale: return each_lane<scale>;
        case Op::Length: return is_vector ? each_lane<length> : nullptr;
        case Op::Distance: return is_vector ? each_lane<distance> : nullptr;
        case Op::Normalize: return is_vector ? each_lane<normalize> : nullptr;
        case Op::Reflect: return each_lane<reflect>;
        case Op::Cross: return each_lane<cross>;
        default: return comparison<float>(op);
    }
}

/// Chooses whole values of any type.
void select_whole(const KernelOperands& operands) {
    const auto [out, a, b, c, lanes, stride, size, shape] = operands;
    for (size_t start = 0; start < size * stride; start += stride) {
        for (size_t lane = 0; lane < lanes; ++lane) out[start + lane] = (a[lane] != 0 ? b : c)[start + lane];
    }
}

}  // namespace

Kernel find_kernel(Op op, NumberShape result, NumberShape first) {
    if (op == Op::Select) return first.rows == 1 ? select_whole : UMBER_KERNEL(uint64_t, x != 0 ? y : z);
    if (ir::info(op).shape == ir::OpShape::Conversion) return conversion(first, result);
    if (first.kind != TypeKind::Float) return for_integers(op, first);
    return first.width == 32 ? for_floats(op, first) : nullptr;
}

#undef UMBER_KERNEL

}  // namespace umber::interpreter
