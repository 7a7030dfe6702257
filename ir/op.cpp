#include "ir/op.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace umber::ir {

namespace {

constexpr std::string_view text_of(Op op) { return info(op).text; }

constexpr auto kOpsByText = [] {
    std::array<Op, std::size(kOpTable)> ops{};
    for (size_t index = 0; index < ops.size(); ++index) ops[index] = static_cast<Op>(index);
    std::ranges::sort(ops, {}, text_of);
    return ops;
}();

}  // namespace

std::optional<Op> op_named(std::string_view text) {
    const auto found = std::ranges::lower_bound(kOpsByText, text, {}, text_of);
    return found != kOpsByText.end() && text_of(*found) == text ? std::optional(*found) : std::nullopt;
}

bool can_specialize(Op op) {
    switch (op) {
        case Op::Select:
        case Op::Convert:
        case Op::Add:
        case Op::Subtract:
        case Op::Multiply:
        case Op::Divide:
        case Op::Remainder:
        case Op::Negate:
        case Op::And:
        case Op::Or:
        case Op::Xor:
        case Op::Not:
        case Op::ShiftLeft:
        case Op::ShiftRight: return true;
        default: return info(op).shape == OpShape::Comparison;
    }
}

std::optional<SubgroupArithmetic> subgroup_arithmetic(Op op) {
    constexpr Op kCombiners[] = {Op::Add, Op::Multiply, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor};
    if (op < Op::SubgroupSum || op > Op::SubgroupClusteredXor) return std::nullopt;
    const size_t index = static_cast<size_t>(op) - static_cast<size_t>(Op::SubgroupSum);
    return SubgroupArithmetic{kCombiners[index % std::size(kCombiners)],
                              static_cast<LaneRange>(index / std::size(kCombiners))};
}

}  // namespace umber::ir
