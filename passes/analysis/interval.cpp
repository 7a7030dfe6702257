#include "passes/analysis/interval.h"

#include <bit>
#include <cstdlib>

namespace umber::passes {

using ir::Op;

namespace {

/// For an op that is monotonic in each operand.
template <class Compute>
Interval by_corners(Interval left, Interval right, const Compute& compute) {
    const auto [low, high] = std::minmax({compute(left.low, right.low), compute(left.low, right.high),
                                          compute(left.high, right.low), compute(left.high, right.high)});
    return {low, high};
}

int64_t magnitude(Interval interval) { return std::max(std::abs(interval.low), std::abs(interval.high)); }

std::optional<Interval> product(Interval left, Interval right) {
    constexpr int64_t kLargest = int64_t{1} << 62;
    if (magnitude(right) != 0 && magnitude(left) > kLargest / magnitude(right)) return std::nullopt;
    return by_corners(left, right, [](int64_t a, int64_t b) { return a * b; });
}

std::optional<Interval> bitwise(Op op, Interval left, Interval right) {
    if (op == Op::And) {
        if (left.low < 0 && right.low < 0) return std::nullopt;
        return Interval{0, std::min(left.low < 0 ? INT64_MAX : left.high, right.low < 0 ? INT64_MAX : right.high)};
    }
    if (left.low < 0 || right.low < 0) return std::nullopt;
    const auto all_bits = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(left.high | right.high) + 1) - 1);
    return Interval{op == Op::Or ? std::max(left.low, right.low) : 0, all_bits};
}

std::optional<Interval> shift(Op op, Interval left, Interval count, uint32_t width) {
    const Interval any_count{0, int64_t{width} - 1};
    if (!any_count.contains(count)) count = any_count;
    if (op == Op::ShiftLeft) return product(left, {int64_t{1} << count.low, int64_t{1} << count.high});
    return by_corners(left, count, [](int64_t value, int64_t bits) { return value >> bits; });
}

}  // namespace

Interval whole_interval(const ir::Type& type) {
    const int64_t count = int64_t{1} << type.bits;
    return type.kind == ir::TypeKind::Signed ? Interval{-count / 2, count / 2 - 1} : Interval{0, count - 1};
}

std::optional<Interval> exact_interval(Op op, Interval left, Interval right, uint32_t width) {
    switch (op) {
        case Op::Add: return Interval{left.low + right.low, left.high + right.high};
        case Op::Subtract: return Interval{left.low - right.high, left.high - right.low};
        case Op::Multiply: return product(left, right);
        case Op::Divide:
            if (right.low <= 0) return std::nullopt;
            return by_corners(left, right, [](int64_t a, int64_t b) { return a / b; });
        case Op::Remainder:
            if (right.low <= 0) return std::nullopt;
            return Interval{std::clamp<int64_t>(left.low, 1 - right.high, 0),
                            std::clamp<int64_t>(left.high, 0, right.high - 1)};
        case Op::And:
        case Op::Or:
        case Op::Xor: return bitwise(op, left, right);
        case Op::ShiftLeft:
        case Op::ShiftRight: return shift(op, left, right, width);
        case Op::Min: return Interval{std::min(left.low, right.low), std::min(left.high, right.high)};
        case Op::Max: return Interval{std::max(left.low, right.low), std::max(left.high, right.high)};
        default: return std::nullopt;
    }
}

}  // namespace umber::passes
