// Answers queries from the facts that ranges.cpp collects.
#include <bit>

#include "ir/scalar_bits.h"
#include "passes/analysis/ranges.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kProofDepth = 6;
constexpr uint32_t kProofSteps = 64;
constexpr uint32_t kProofConditionDepth = 3;
/// How many of a value's facts a step looks at, the latest first.
constexpr uint32_t kMostFacts = 8;

}  // namespace

template <class Test>
bool Ranges::any_fact(Value value, const Test& test) const {
    uint32_t at = value.inst() ? known_[value.inst()].last_fact : UINT32_MAX;
    for (uint32_t count = 0; at != UINT32_MAX && count < kMostFacts; at = facts_[at].earlier, ++count) {
        if (test(facts_[at])) return true;
    }
    return false;
}

/// A value's interval was worked out where it was defined. Its operands may have been narrowed since, so this looks
/// through `depth` definitions again.
Interval Ranges::interval(Value value, uint32_t depth) const {
    const Type& type = type_of(value);
    if (const std::optional<uint64_t> bits = module_.known_bits(value)) {
        const int64_t number =
            type.kind == TypeKind::Signed ? sign_extend(*bits, type.bits) : static_cast<int64_t>(*bits);
        return {number, number};
    }
    if (!value.inst()) return whole_interval(type);
    const Interval known = known_[value.inst()].interval;
    const std::optional<Interval> computed = depth == 0 ? std::nullopt : unwrapped(value.inst(), depth - 1);
    return computed && whole_interval(type).contains(*computed) ? known.within(*computed) : known;
}

template <class Operand>
std::optional<Interval> Ranges::unwrapped_from(const Inst& inst, const Operand& operand) const {
    switch (inst.op) {
        case Op::Select: return operand(1).hull(operand(2));
        case Op::CountOnes: return Interval{0, 32};
        case Op::LowestBit:
        case Op::HighestBit: {
            const Interval value = operand(0);
            if (value.low <= 0) return std::nullopt;
            return Interval{0, static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(value.high))) - 1};
        }
        case Op::Convert:
        case Op::Bitcast: {
            const TypeId from = module_.type_of(body_, body_.operands(inst)[0]);
            const Type& source = module_.types[module_.types.scalar_of(from)];
            if (source.kind == TypeKind::Bool) return Interval{0, 1};
            const bool keeps_lanes = module_.types.lanes(from) == module_.types.lanes(inst.type);
            return has_interval(source) && keeps_lanes ? std::optional(operand(0)) : std::nullopt;
        }
        case Op::Abs: {
            const Interval value = operand(0);
            return Interval{std::max<int64_t>({0, value.low, -value.high}), std::max(value.high, -value.low)};
        }
        case Op::Clamp: {
            // With its bounds out of order, a clamp gives anything.
            const Interval value = operand(0), low = operand(1), high = operand(2);
            if (low.high > high.low) return std::nullopt;
            return Interval{std::clamp(value.low, low.low, high.low), std::clamp(value.high, low.high, high.high)};
        }
        default:
            if (info(inst.op).shape != OpShape::Binary) return std::nullopt;
            return exact_interval(inst.op, operand(0), operand(1),
                                  module_.types[module_.types.scalar_of(inst.type)].bits);
    }
}

std::optional<Interval> Ranges::unwrapped(InstId id, uint32_t depth) const {
    return unwrapped_from(body_[id], [&](size_t index) { return interval(body_.operands(id)[index], depth); });
}

Interval Ranges::lane_interval(Value value, uint32_t lane, uint32_t depth) const {
    if (type_of(value).kind != TypeKind::Vector) return interval(value, 0);
    const Interval whole = whole_interval(scalar_of(value));
    if (value.constant()) {
        const Constant& constant = module_.constants[value.constant()];
        return constant.kind == ConstantKind::Composite ? interval(constant.parts[lane], 0) : whole;
    }
    if (depth == 0) return whole;
    const Inst& inst = body_[value.inst()];
    const List<Value> operands = body_.operands(inst);
    if (inst.op == Op::Construct || inst.op == Op::Shuffle) {
        if (inst.op == Op::Shuffle) lane = shuffle_lane(inst.immediate, lane);
        for (const Value part : operands) {
            const uint32_t lanes = module_.types.lanes(module_.type_of(body_, part));
            if (lane < lanes) return lane_interval(part, lane, depth - 1);
            lane -= lanes;
        }
        return whole;
    }
    const std::optional<Interval> computed =
        unwrapped_from(inst, [&](size_t index) { return lane_interval(operands[index], lane, depth - 1); });
    return computed && whole.contains(*computed) ? *computed : whole;
}

bool Ranges::cannot_wrap(InstId id) const {
    const std::optional<Interval> exact = unwrapped(id, 2);
    return exact && whole_interval(type_of(id)).contains(*exact);
}

Value Ranges::initial_value(InstId carried) const {
    return body_.operands(flow_.destination(carried))[flow_.position(carried)];
}

std::optional<bool> Ranges::decide(Value condition) { return decide(condition, kProofConditionDepth); }

std::optional<bool> Ranges::decide(Value condition, uint32_t depth) {
    if (const std::optional<uint64_t> bits = module_.known_bits(condition)) return *bits != 0;
    if (!condition.inst() || depth == 0) return std::nullopt;
    const Op op = body_[condition.inst()].op;
    const List<Value> operands = body_.operands(condition.inst());
    if (op == Op::And || op == Op::Or) {
        const std::optional<bool> left = decide(operands[0], depth - 1), right = decide(operands[1], depth - 1);
        if (left == (op == Op::Or) || right == (op == Op::Or)) return op == Op::Or;
        return left ? right : std::nullopt;
    }
    if (info(op).shape != OpShape::Comparison || !has_interval(type_of(operands[0]))) return std::nullopt;
    if (op == Op::Equal || op == Op::NotEqual) {
        return are_different(operands[0], operands[1]) ? std::optional(op == Op::NotEqual) : std::nullopt;
    }
    const bool is_ascending = op == Op::Less || op == Op::LessEqual;
    const Value lower = operands[is_ascending ? 0 : 1], upper = operands[is_ascending ? 1 : 0];
    const int64_t gap = op == Op::Less || op == Op::Greater ? 1 : 0;
    if (prove(lower, gap, upper)) return true;
    return prove(upper, 1 - gap, lower) ? std::optional(false) : std::nullopt;
}

bool Ranges::is_at_most(Value left, Value right) { return has_interval(type_of(left)) && prove(left, 0, right); }

bool Ranges::are_different(Value left, Value right) {
    const auto says_so = [&](const Fact& fact) { return !fact.gap && fact.bound == right; };
    return any_fact(left, says_so) || prove(left, 1, right) || prove(right, 1, left);
}

bool Ranges::prove(Value left, int64_t gap, Value right) {
    // Shallow proofs first, so that one long blind alley cannot use up the steps.
    for (const uint32_t depth : {2U, kProofDepth}) {
        steps_left_ = kProofSteps;
        if (is_below(left, gap, right, depth)) return true;
    }
    return false;
}

bool Ranges::is_below(Value left, int64_t gap, Value right, uint32_t depth) {
    if (left == right) return gap <= 0 && !module_.is_undefined(left);
    const Interval lower = interval(left), upper = interval(right);
    if (lower.high + gap <= upper.low) return true;
    if (lower.low + gap > upper.high || depth == 0 || steps_left_ == 0) return false;
    --steps_left_;

    const auto leads_there = [&](const Fact& fact) {
        return fact.gap && is_below(fact.bound, gap - *fact.gap, right, depth - 1);
    };
    return any_fact(left, leads_there) || (left.inst() && is_below_by_left(left.inst(), gap, right, depth - 1)) ||
           (right.inst() && is_below_by_right(left, gap, right.inst(), depth - 1));
}

/// Replaces the left side by something that is at least as large.
bool Ranges::is_below_by_left(InstId left, int64_t gap, Value right, uint32_t depth) {
    const List<Value> operands = body_.operands(left);
    const auto operand = [&](size_t index) { return interval(operands[index]); };
    const auto through = [&](size_t index, int64_t extra = 0) {
        return is_below(operands[index], gap + extra, right, depth);
    };
    const Interval whole = whole_interval(type_of(left));
    switch (body_[left].op) {
        case Op::Add:
            // Wrapping past the top only lowers a sum.
            if (operand(0).low + operand(1).low < whole.low) return false;
            return through(0, operand(1).high) || through(1, operand(0).high) ||
                   is_below_rest(operands[0], operands[1], gap, right, depth) ||
                   is_below_rest(operands[1], operands[0], gap, right, depth);
        case Op::Subtract: {
            const bool stays_above_bottom =
                operand(0).low - operand(1).high >= whole.low || is_below(operands[1], 0, operands[0], depth);
            return stays_above_bottom && through(0, -operand(1).low);
        }
        case Op::Min: return through(0) || through(1);
        case Op::Max: return through(0) && through(1);
        case Op::Select: return through(1) && through(2);
        case Op::Clamp: return is_below(operands[1], 0, operands[2], depth) && through(2);
        case Op::And: return (operand(0).low >= 0 && through(0)) || (operand(1).low >= 0 && through(1));
        case Op::Remainder: return operand(1).low > 0 && (through(1, -1) || (operand(0).low >= 0 && through(0)));
        case Op::Divide: return operand(0).low >= 0 && operand(1).low > 0 && through(0);
        case Op::ShiftRight: return operand(0).low >= 0 && through(0);
        case Op::Convert:
        case Op::Bitcast: return has_interval(type_of(operands[0])) && operand(0).low >= whole.low && through(0);
        default: return false;
    }
}

/// `start + index` is at most the `end` of a sub-slice where `index` is at most its length. One of those two is worked
/// out from the other, and `start <= end` shows that this did not wrap.
bool Ranges::is_below_rest(Value start, Value index, int64_t gap, Value right, uint32_t depth) {
    const auto is = [&](Value value, Op op) { return value.inst() && body_[value.inst()].op == op; };
    const auto is_end_of = [&](Value end, Value length) {
        if (!is(end, Op::Add) || type_of(end).kind != TypeKind::Unsigned) return false;
        const List<Value> terms = body_.operands(end.inst());
        return (terms[0] == start && terms[1] == length) || (terms[0] == length && terms[1] == start);
    };
    return any_fact(index, [&](const Fact& within) {
        if (!within.gap) return false;
        const Value length = within.bound;
        const auto ends_below = [&](Value end) { return is_below(end, gap - *within.gap, right, depth); };
        if (is(length, Op::Subtract) && body_.operands(length.inst())[1] == start) {
            const Value end = body_.operands(length.inst())[0];
            return is_below(start, 0, end, depth) && ends_below(end);
        }
        return any_fact(start, [&](const Fact& fact) {
            return fact.gap && is_end_of(fact.bound, length) && ends_below(fact.bound);
        });
    });
}

/// Replaces the right side by something that is at most as large.
bool Ranges::is_below_by_right(Value left, int64_t gap, InstId right, uint32_t depth) {
    const List<Value> operands = body_.operands(right);
    const auto operand = [&](size_t index) { return interval(operands[index]); };
    const auto through = [&](size_t index, int64_t extra = 0) {
        return is_below(left, gap + extra, operands[index], depth);
    };
    const Interval whole = whole_interval(type_of(right));
    switch (body_[right].op) {
        case Op::Add: return cannot_wrap(right) && (through(0, -operand(1).low) || through(1, -operand(0).low));
        // Wrapping past the bottom only raises a difference.
        case Op::Subtract: return operand(0).high - operand(1).low <= whole.high && through(0, operand(1).high);
        case Op::Multiply: return cannot_wrap(right) && operand(0).low >= 0 && operand(1).low > 0 && through(0);
        case Op::ShiftLeft: return cannot_wrap(right) && operand(0).low >= 0 && through(0);
        case Op::Min: return through(0) && through(1);
        case Op::Max: return through(0) || through(1);
        case Op::Select: return through(1) && through(2);
        case Op::Convert:
        case Op::Bitcast: return has_interval(type_of(operands[0])) && operand(0).high <= whole.high && through(0);
        default: return false;
    }
}

}  // namespace umber::passes
