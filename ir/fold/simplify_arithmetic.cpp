#include <bit>
#include <cmath>

#include "ir/fold/simplifier.h"
#include "ir/scalar_bits.h"

namespace umber::ir {
namespace {

/// The comparison that gives the same result for swapped operands.
Op mirrored(Op comparison) {
    switch (comparison) {
        case Op::Less: return Op::Greater;
        case Op::LessEqual: return Op::GreaterEqual;
        case Op::Greater: return Op::Less;
        case Op::GreaterEqual: return Op::LessEqual;
        default: return comparison;
    }
}

/// The comparison that gives the other result, NaN aside.
Op negated(Op comparison) {
    switch (comparison) {
        case Op::Equal: return Op::NotEqual;
        case Op::NotEqual: return Op::Equal;
        case Op::Less: return Op::GreaterEqual;
        case Op::LessEqual: return Op::Greater;
        case Op::Greater: return Op::LessEqual;
        default: return Op::Less;
    }
}

/// The reciprocal of a power of two. Subnormals do not count, since a GPU may flush them.
std::optional<double> exact_reciprocal(uint64_t bits, uint32_t width) {
    const int largest_exponent = width == 16 ? 14 : width == 32 ? 126 : 1022;
    const double value = float_value(bits, width);
    if (!std::isnormal(value)) return std::nullopt;
    const int exponent = std::ilogb(value);
    if (std::abs(exponent) > largest_exponent || std::fabs(value) != std::ldexp(1.0, exponent)) return std::nullopt;
    return 1 / value;
}

class ArithmeticSimplifier : Simplifier {
public:
    ArithmeticSimplifier(Builder& builder, Operation& operation)
        : Simplifier(builder, operation), scalar_(scalar_of(operands_[0])) {}

    Value run() {
        const OpShape shape = info(op_).shape;
        if (op_ == Op::Select) return select();
        if (op_ == Op::Scale) return scale();
        if (op_ == Op::Convert || op_ == Op::Bitcast) return conversion();
        if (shape == OpShape::Reduction || shape == OpShape::PairReduction || has(op_, kMixesLanes)) {
            order_operands();
            return types_[type_of(left())].is_scalar() ? geometry_on_scalars() : Value();
        }
        if (shape == OpShape::Unary) return unary();
        if (shape != OpShape::Binary && shape != OpShape::Comparison) return {};
        order_operands();
        if (shape == OpShape::Comparison) return comparison();
        if (left() == right() && (op_ == Op::Min || op_ == Op::Max || op_ == Op::And || op_ == Op::Or)) return left();
        const Value simpler = scalar_.kind == TypeKind::Float ? float_binary() : integer_binary();
        return simpler ? simpler : without_negation();
    }

private:
    /// A value plus a constant.
    struct Sum {
        Value base;
        uint64_t offset = 0;
    };

    Value left() const { return operands_[0]; }
    Value right() const { return operands_[1]; }
    uint64_t all_ones() const { return width_mask(std::max<uint32_t>(scalar_.bits, 1)); }
    Value invert(Value value) const { return builder_.unary(Op::Not, value); }

    /// Older values go left, and constants right.
    void order_operands() {
        const auto rank = [&](Value value) { return pair_key(is_fixed(value) ? 1 : 0, value.bits()); };
        if (has(op_, kCommutative) && rank(left()) > rank(right())) std::swap(operands_[0], operands_[1]);
    }

    Value unary() const {
        const Op inner = op_of(left());
        if ((op_ == Op::Negate || op_ == Op::Not) && inner == op_) return match(left(), inner)[0];
        if (op_ == Op::Abs && inner == Op::Abs) return left();
        if (op_ == Op::Abs && inner == Op::Negate) return builder_.unary(Op::Abs, match(left(), inner)[0]);
        if (op_ != Op::Not || info(inner).shape != OpShape::Comparison) return {};
        const Match compared = match(left(), inner);
        const bool has_opposite = has(inner, kCommutative) || scalar_of(compared[0]).kind != TypeKind::Float;
        return has_opposite ? builder_.binary(negated(inner), compared[0], compared[1]) : Value();
    }

    /// `a + -b` is `a - b`, for floats too. The emitter writes a narrow negation in a way that NVIDIA gets right.
    Value without_negation() const {
        if ((op_ != Op::Add && op_ != Op::Subtract) || scalar_.bits < 32) return {};
        if (const Match negated = match(right(), Op::Negate)) {
            return builder_.binary(op_ == Op::Add ? Op::Subtract : Op::Add, left(), negated[0]);
        }
        const Match negated = op_ == Op::Add ? match(left(), Op::Negate) : Match();
        return negated ? builder_.binary(Op::Subtract, right(), negated[0]) : Value();
    }

    Value geometry_on_scalars() const {
        switch (op_) {
            case Op::Length: return builder_.unary(Op::Abs, left());
            case Op::Dot: return builder_.binary(Op::Multiply, left(), right());
            case Op::Distance: return builder_.unary(Op::Abs, builder_.binary(Op::Subtract, left(), right()));
            case Op::Normalize: return builder_.binary(Op::Divide, left(), builder_.unary(Op::Abs, left()));
            case Op::Reflect: {
                const Value cosine = builder_.binary(Op::Multiply, left(), right());
                const Value twice = builder_.binary(Op::Multiply, cosine, module_.floating(type_, 2));
                return builder_.binary(Op::Subtract, left(), builder_.binary(Op::Multiply, twice, right()));
            }
            default: return left();
        }
    }

    Value conversion() const {
        if (type_of(left()) == type_) return left();
        const Op inner = op_of(left());
        if (inner != Op::Convert && inner != Op::Bitcast) return {};
        const Value source = match(left(), inner)[0];
        if (type_of(source) != type_) {
            // A change of sign only renames the bits.
            const Type& result = types_[types_.scalar_of(type_)];
            const bool renames =
                op_ == Op::Bitcast || (scalar_.is_integer() && result.is_integer() && result.bits == scalar_.bits);
            const bool has_same_lanes = types_.lanes(type_of(source)) == types_.lanes(type_);
            return inner == Op::Bitcast && renames && has_same_lanes ? builder_.emit(Op::Bitcast, type_, {source})
                                                                     : Value();
        }
        if (inner == Op::Bitcast && op_ == Op::Bitcast) return source;
        // An integer survives a trip through one that is at least as wide.
        const bool is_lossless =
            scalar_.is_integer() && scalar_of(source).is_integer() && scalar_.bits >= scalar_of(source).bits;
        return is_lossless ? source : Value();
    }

    Value select() {
        if (const Match inverted = match(operands_[0], Op::Not)) operands_ = {inverted[0], operands_[2], operands_[1]};
        const Value condition = operands_[0];
        const Value if_true = operands_[1];
        const Value if_false = operands_[2];
        if (const std::optional<uint64_t> known = lane_bits(condition)) return *known != 0 ? if_true : if_false;
        if (if_true == if_false || module_.is_undefined(if_false)) return if_true;
        if (module_.is_undefined(if_true) || module_.is_undefined(condition)) return if_false;
        if (const Match inner = match(if_true, Op::Select); inner && inner[0] == condition) {
            return builder_.select(condition, inner[1], if_false);
        }
        if (const Match inner = match(if_false, Op::Select); inner && inner[0] == condition) {
            return builder_.select(condition, if_true, inner[2]);
        }
        if (type_of(condition) != type_) return {};
        if (lane_bits(if_false) == 0) return builder_.binary(Op::And, condition, if_true);
        if (lane_bits(if_true) == 1) return builder_.binary(Op::Or, condition, if_false);
        return lane_bits(if_true) == 0 && lane_bits(if_false) == 1 ? invert(condition) : Value();
    }

    Value comparison() {
        if (is_fixed(left()) && !is_fixed(right())) return builder_.binary(mirrored(op_), right(), left());
        if (left() == right() && scalar_.kind != TypeKind::Float) {
            return filled(op_ == Op::Equal || op_ == Op::LessEqual || op_ == Op::GreaterEqual ? 1 : 0);
        }
        const std::optional<uint64_t> bound = lane_bits(right());
        if (!bound) return comparison_with_length();
        if (scalar_.kind == TypeKind::Bool) return (op_ == Op::Equal) == (*bound != 0) ? left() : invert(left());
        if (scalar_.kind == TypeKind::Unsigned && *bound == 0 && (op_ == Op::Less || op_ == Op::GreaterEqual)) {
            return filled(op_ == Op::GreaterEqual ? 1 : 0);
        }
        return types_[type_].is_scalar() ? comparison_of_choice() : Value();
    }

    /// A checked slice of a constant length is empty unless it fits. A loop over it is unrolled only if its test shows
    /// the constant.
    Value comparison_with_length() const {
        if ((op_ != Op::Less && op_ != Op::GreaterEqual) || type_of(left()) != TypeTable::kU32) return {};
        const Match length = match(right(), Op::Select);
        if (!length || !module_.known_bits(length[1]) || module_.known_bits(length[2]) != 0) return {};
        const Value is_inside = builder_.binary(Op::And, length[0], builder_.binary(Op::Less, left(), length[1]));
        return op_ == Op::Less ? is_inside : invert(is_inside);
    }

    /// Compares each of the two constants that the left side can be. This turns an enum's tag back into a condition.
    Value comparison_of_choice() const {
        Match choice = match(left(), Op::Select);
        if (const Match converted = match(left(), Op::Convert);
            converted && type_of(converted[0]) == TypeTable::kBool) {
            const TypeId type = type_of(left());
            choice = {true,
                      {converted[0], builder_.emit(Op::Convert, type, {module_.boolean(true)}), module_.zero(type)}};
        }
        if (!choice || !is_fixed(choice[1]) || !is_fixed(choice[2])) return {};
        const Value if_true = builder_.binary(op_, choice[1], right());
        return builder_.select(choice[0], if_true, builder_.binary(op_, choice[2], right()));
    }

    Value integer_binary() const {
        if (op_ == Op::Add || op_ == Op::Subtract) return sum_or_difference();
        if (op_ == Op::Xor && left() == right()) return filled(0);
        if ((op_ == Op::ShiftLeft || op_ == Op::ShiftRight) && lane_bits(left()) == 0) return left();
        const std::optional<uint64_t> constant = lane_bits(right());
        if (!constant) return {};
        if (const Value value = integer_identity(*constant)) return value;
        if (const Value value = after_shift(*constant)) return value;
        const bool is_associative = op_ == Op::Multiply || op_ == Op::And || op_ == Op::Or || op_ == Op::Xor;
        if (const Match inner = match(left(), op_); is_associative && inner && is_fixed(inner[1])) {
            return builder_.binary(op_, inner[0], builder_.binary(op_, inner[1], right()));
        }
        return {};
    }

    Value integer_identity(uint64_t constant) const {
        const bool is_unsigned_power = scalar_.kind == TypeKind::Unsigned && std::has_single_bit(constant);
        switch (op_) {
            case Op::Multiply: return constant == 0 ? right() : constant == 1 ? left() : Value();
            case Op::And: return constant == 0 ? right() : constant == all_ones() ? left() : Value();
            case Op::Or: return constant == 0 ? left() : constant == all_ones() ? right() : Value();
            case Op::Xor: return constant == 0 ? left() : constant == all_ones() ? invert(left()) : Value();
            case Op::ShiftLeft:
            case Op::ShiftRight: return constant % scalar_.bits == 0 ? left() : Value();
            case Op::Divide:
                if (constant == 1) return left();
                if (!is_unsigned_power) return {};
                return builder_.binary(Op::ShiftRight, left(),
                                       filled(static_cast<uint64_t>(std::countr_zero(constant))));
            case Op::Remainder:
                return constant == 1 || is_unsigned_power ? builder_.binary(Op::And, left(), filled(constant - 1))
                                                          : Value();
            default: return {};
        }
    }

    /// Joins two shifts, and drops a mask that keeps all that a shift has left.
    Value after_shift(uint64_t constant) const {
        const Match shifted = match(left(), op_ == Op::ShiftLeft ? Op::ShiftLeft : Op::ShiftRight);
        const std::optional<uint64_t> known = shifted ? lane_bits(shifted[1]) : std::nullopt;
        if (!known) return {};
        const uint64_t count = *known % scalar_.bits;
        if (op_ == Op::And) {
            return scalar_.kind == TypeKind::Unsigned && (all_ones() >> count & ~constant) == 0 ? left() : Value();
        }
        const uint64_t total = count + constant % scalar_.bits;
        const bool is_shift = op_ == Op::ShiftLeft || op_ == Op::ShiftRight;
        return is_shift && total < scalar_.bits ? builder_.binary(op_, shifted[0], filled(total)) : Value();
    }

    Sum as_sum(Value value) const {
        const Op op = op_of(value);
        if (op != Op::Add && op != Op::Subtract) return {value};
        const Match inner = match(value, op);
        const std::optional<uint64_t> offset = lane_bits(inner[1]);
        return offset ? Sum{inner[0], op == Op::Add ? *offset : 0 - *offset} : Sum{value};
    }

    Value sum_or_difference() const {
        const Sum first = as_sum(left());
        if (const std::optional<uint64_t> constant = lane_bits(right())) {
            if (*constant == 0) return left();
            if (first.base == left()) return {};
            const uint64_t offset = first.offset + (op_ == Op::Add ? *constant : 0 - *constant);
            const bool is_negative = sign_extend(offset, scalar_.bits) < 0;
            return builder_.binary(is_negative ? Op::Subtract : Op::Add, first.base,
                                   filled(is_negative ? 0 - offset : offset));
        }
        if (op_ == Op::Add) {
            if (const Match less = match(left(), Op::Subtract); less && less[1] == right()) return less[0];
            if (const Match less = match(right(), Op::Subtract); less && less[1] == left()) return less[0];
            return {};
        }
        if (const Match less = match(right(), Op::Subtract); less && is_fixed(left()) && is_fixed(less[0])) {
            return builder_.binary(Op::Add, less[1], builder_.binary(Op::Subtract, left(), less[0]));
        }
        if (const Sum second = as_sum(right()); second.base == first.base) return filled(first.offset - second.offset);
        if (const Match more = match(left(), Op::Add); more && (more[0] == right() || more[1] == right())) {
            return more[0] == right() ? more[1] : more[0];
        }
        if (const Match less = match(right(), Op::Subtract); less && less[0] == left()) return less[1];
        return {};
    }

    bool is_one(Value value) const {
        const std::optional<uint64_t> bits = lane_bits(value);
        return bits && *bits == float_bits(1, scalar_.bits);
    }

    Value float_binary() const {
        if (op_ == Op::Multiply) return is_one(right()) ? left() : product_as_scale();
        const std::optional<uint64_t> constant = lane_bits(right());
        if (!constant) return {};
        // Adding positive zero would turn a negative zero positive.
        if ((op_ == Op::Subtract && *constant == 0) || (op_ == Op::Add && *constant == sign_bit(scalar_.bits)))
            return left();
        if (op_ != Op::Divide) return {};
        const std::optional<double> reciprocal = exact_reciprocal(*constant, scalar_.bits);
        return reciprocal ? builder_.binary(Op::Multiply, left(), filled(float_bits(*reciprocal, scalar_.bits)))
                          : Value();
    }

    /// The scalar in every lane of `vector`.
    Value splatted(Value vector) const {
        const uint32_t lanes = types_.lanes(type_);
        if (lane_bits(vector)) return module_.member(vector.constant(), 0);
        if (const Match shuffled = match(vector, Op::Shuffle)) {
            for (uint32_t lane = 1; lane < lanes; ++lane) {
                if (shuffle_lane(shuffled.immediate, lane) != shuffle_lane(shuffled.immediate, 0)) return {};
            }
            return builder_.extract(vector, 0);
        }
        if (op_of(vector) != Op::Construct) return {};
        const List<Value> parts = body_.operands(vector.inst());
        return std::count(parts.begin(), parts.end(), parts[0]) == lanes ? parts[0] : Value();
    }

    Value product_as_scale() const {
        if (types_[type_].is_scalar()) return {};
        if (const Value factor = splatted(right())) return builder_.emit(Op::Scale, type_, {left(), factor});
        if (const Value factor = splatted(left())) return builder_.emit(Op::Scale, type_, {right(), factor});
        return {};
    }

    Value scale() const {
        if (types_[type_].is_scalar()) return builder_.binary(Op::Multiply, left(), right());
        return is_one(right()) ? left() : Value();
    }

    const Type& scalar_;  ///< Of the first operand.
};

}  // namespace

Value simplify_arithmetic(Builder& builder, Operation& operation) {
    return ArithmeticSimplifier(builder, operation).run();
}

}  // namespace umber::ir
