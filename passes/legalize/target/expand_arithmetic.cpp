#include "passes/legalize/target/expand_arithmetic.h"

#include <cmath>

#include "passes/legalize/target/expand.h"

namespace umber::passes {

using namespace ir;

namespace {

Expression sum_of_lanes(Expression value, uint32_t lanes) {
    Expression sum = lanes == 1 ? value : value[0];
    for (uint32_t lane = 1; lane < lanes; ++lane) sum = sum + value[lane];
    return sum;
}

Expression high_product(Expression x, Expression y) {
    const Expression x_low = x & 0xffff, x_high = x >> 16, y_low = y & 0xffff, y_high = y >> 16;
    const Expression lowest = x_low * y_low >> 16;
    const Expression first = x_high * y_low + lowest;
    const Expression first_low = first & 0xffff, first_high = first >> 16;
    const Expression second_high = (x_low * y_high + first_low) >> 16;
    return x_high * y_high + first_high + second_high;
}

/// In two pieces that a `u32` can hold. From 2^52 up there are only whole numbers.
Expression truncate_f64(Expression x, TypeId f64) {
    const auto whole = [&](Expression value) { return value.cast(Op::ToIntUnchecked, kU32).convert(f64); };
    const Expression size = x.apply(Op::Abs);
    const Expression high = whole(size * x.real(0x1p-26)) * x.real(0x1p26);
    const Expression magnitude = high + whole(size - high);
    const Expression negated = magnitude.apply(Op::Negate);
    const Expression truncated = (x < x.real(0)).choose(negated, magnitude);
    const Expression is_nonzero = x.real(0) < size;
    return ((size < x.real(0x1p52)) & is_nonzero).choose(truncated, x);
}

Expression round_even_f64(Expression x) {
    const Expression below = x.apply(Op::Floor), above = x.apply(Op::Ceil), half = below * x.real(0.5);
    const Expression fraction = x - below;
    const Expression is_odd = half.apply(Op::Floor) < half;
    const Expression is_odd_tie = (fraction >= x.real(0.5)) & is_odd;
    return ((x.real(0.5) < fraction) | is_odd_tie).choose(above, below);
}

/// Scales into the range of `f32` for an estimate, which two steps of Newton's method make good.
Expression sqrt_f64(Expression x, TypeId f64) {
    Expression scale = x.real(1);
    for (const int exponent : {512, 256, 128, 64}) {
        const Expression size = x.apply(Op::Abs);
        const Expression if_small =
            (size < x.real(std::ldexp(1, -exponent))).choose(x.real(std::ldexp(1, -exponent / 2)), x.real(1));
        const Expression root =
            (x.real(std::ldexp(1, exponent)) < size).choose(x.real(std::ldexp(1, exponent / 2)), if_small);
        x = x / root / root;
        scale = scale * root;
    }
    const Expression estimate = x.convert(kF32).apply(Op::Sqrt).convert(f64);
    Expression root = estimate;
    for (int step = 0; step < 2; ++step) root = (root + x / root) * x.real(0.5);
    const Expression scaled = root * scale, is_finite = x < x.real(0x1p128);
    return ((x.real(0) < x) & is_finite).choose(scaled, estimate);
}

/// Gives what replaces one instruction, or none.
class ArithmeticExpander {
public:
    ArithmeticExpander(Builder& builder, Helpers& helpers, const Inst& inst, List<Value> operands)
        : builder_(builder),
          helpers_(helpers),
          types_(builder.module().types),
          op_(inst.op),
          operands_(operands),
          result_(inst.type),
          type_(builder.type_of(operands[0])),
          scalar_(types_.scalar_of(type_)),
          kind_(types_[scalar_].kind),
          bits_(types_[scalar_].bits) {}

    Value expand(OperationRules rules) {
        if (const std::optional<Expression> wrapped = wrap()) return wrapped->value();
        if (rules == OperationRules::Metal) return needs_f32_in_metal() ? through_f32() : Value();
        std::optional<Expression> result = for_hlsl();
        if (!result && kind_ == TypeKind::Float && bits_ == 64) result = for_hlsl_f64();
        return result ? result->value() : Value();
    }

private:
    Expression operand(size_t index) const { return {builder_, operands_[index]}; }
    uint32_t lanes() const { return types_.lanes(type_); }

    Expression call(std::string_view name, const std::function<Expression(Expression)>& define) {
        return {builder_, helpers_.call(builder_, name, operands_, [&](Builder& body, List<Value> params) {
                    return define({body, params[0]}).value();
                })};
    }

    /// Both languages leave signed overflow undefined, and Metal's C++ promotes narrow scalars to a signed `int`.
    std::optional<Expression> wrap() {
        const bool is_promoted = kind_ == TypeKind::Unsigned && bits_ == 16 && (op_ == Op::Dot || lanes() == 1);
        const bool may_overflow = kind_ == TypeKind::Signed || (is_promoted && (op_ == Op::Multiply || op_ == Op::Dot));
        if (!may_overflow || !types_[type_].is_scalar_or_vector()) return std::nullopt;

        const TypeId wrapping = types_.integer(std::max(bits_, 32U), false);
        const auto as = [&](Expression value, TypeId to) { return bits_ < 32 ? value.convert(to) : value.bitcast(to); };
        const auto wrapped = [&](Op op) {
            const Expression left = as(operand(0), wrapping);
            return op == Op::Negate ? left.apply(op) : left.apply(op, as(operand(1), wrapping));
        };
        switch (op_) {
            case Op::ShiftLeft: {
                const Expression count = as(operand(1), wrapping);
                const Expression masked = bits_ < 32 ? count & (bits_ - 1) : count;
                return as(as(operand(0), wrapping) << masked, scalar_);
            }
            case Op::Add:
            case Op::Subtract:
            case Op::Multiply:
            case Op::Negate: return as(wrapped(op_), scalar_);
            case Op::Abs: return as(wrapped(Op::Negate), scalar_).apply(Op::Max, operand(0));
            case Op::Dot: return as(sum_of_lanes(wrapped(Op::Multiply), lanes()), scalar_);
            default: return std::nullopt;
        }
    }

    /// SPIRV-Cross calls functions for these that only take `float`.
    bool needs_f32_in_metal() const {
        return kind_ == TypeKind::Float && bits_ == 16 &&
               (op_ == Op::Sinh || op_ == Op::Cosh || op_ == Op::Tanh || op_ == Op::Atan2 || op_ == Op::Normalize ||
                op_ == Op::Inverse);
    }

    Value convert(Value value, TypeId scalar) {
        const Type type = types_[builder_.type_of(value)];
        if (type.kind != TypeKind::Matrix) return Expression(builder_, value).convert(scalar).value();
        Values columns;
        for (uint32_t column = 0; column < type.count; ++column) {
            columns.push_back(convert(builder_.extract(value, column), scalar));
        }
        return builder_.emit(Op::Construct, types_.matrix(builder_.type_of(columns[0]), type.count), columns);
    }

    Value through_f32() {
        Values wide;
        for (const Value value : operands_) wide.push_back(convert(value, kF32));
        return convert(builder_.emit(op_, builder_.type_of(wide[0]), wide), scalar_);
    }

    std::optional<Expression> for_hlsl() {
        if (op_ == Op::MultiplyHigh) return high_word();
        if (kind_ != TypeKind::Float) return std::nullopt;
        const Expression x = operand(0);
        switch (op_) {
            // `fmod` scales the quotient's fraction, which rounds even where the remainder is exact.
            case Op::Remainder:
                return (x - operand(1) * (x / operand(1)).apply(Op::Trunc)).apply(Op::Abs) * x.apply(Op::Sign);
            // `sign` gives an integer, and SPIRV-Cross also normalises a scalar with it.
            case Op::Normalize:
                if (lanes() > 1) return std::nullopt;
                [[fallthrough]];
            case Op::Sign:
                return call("float_sign", [](Expression v) {
                    const Expression if_not_positive = (v < v.real(0)).choose(v.real(-1), v.real(0));
                    return (v.real(0) < v).choose(v.real(1), if_not_positive);
                });
            case Op::Asinh:
                return call("asinh", [](Expression v) {
                    const Expression root = (v * v + v.real(1)).apply(Op::Sqrt);
                    const Expression size = (v.apply(Op::Abs) + root).apply(Op::Ln);
                    return v.apply(Op::Sign) * size;
                });
            case Op::Acosh:
                return call("acosh",
                            [](Expression v) { return (v + (v * v - v.real(1)).apply(Op::Sqrt)).apply(Op::Ln); });
            case Op::Atanh:
                return call("atanh", [](Expression v) {
                    const Expression above = v.real(1) + v;
                    return (above / (v.real(1) - v)).apply(Op::Ln) * v.real(0.5);
                });
            default: return std::nullopt;
        }
    }

    Expression high_word() {
        return {builder_, helpers_.call(builder_, "mul_high", operands_, [&](Builder& body, List<Value> params) {
                    const Expression x(body, params[0]), y(body, params[1]);
                    if (kind_ == TypeKind::Unsigned) return high_product(x, y).value();
                    // A negative factor counts 2^32 too much when it is read as unsigned.
                    const Expression for_x = (x >> 31) & y, for_y = (y >> 31) & x, left = x.bitcast(kU32);
                    return (left.apply(Op::MultiplyHigh, y.bitcast(kU32)).bitcast(scalar_) - for_x - for_y).value();
                })};
    }

    Expression dot(Expression left, Expression right) const { return sum_of_lanes(left * right, lanes()); }
    Expression spread(Expression scalar) const { return {builder_, builder_.splat(type_, scalar.value())}; }
    Expression rotated(Expression vector, uint32_t by) const {
        uint32_t sources = 0;
        for (uint32_t lane = 0; lane < 3; ++lane) sources |= shuffle_bits(lane, (lane + by) % 3);
        return {builder_, builder_.emit(Op::Shuffle, type_, {vector.value(), vector.value()}, sources)};
    }

    std::optional<Expression> saturate_f64(Expression x) const {
        const TypeId to = types_.scalar_of(result_);
        if (!types_[to].is_integer()) return std::nullopt;
        const bool is_signed = types_[to].kind == TypeKind::Signed;
        const Expression number = x.apply(Op::IsNan).choose(x.real(0), x);
        const Expression raised = number.apply(Op::Max, x.real(is_signed ? INT32_MIN : 0));
        return raised.apply(Op::Min, x.real(is_signed ? 0x1p31 - 1 : 0x1p32 - 1)).cast(Op::ToIntUnchecked, to);
    }

    /// HLSL's functions take a `double`, but nearly all round it to `float`.
    std::optional<Expression> for_hlsl_f64() {
        const Expression x = operand(0), y = operand(operands_.size() > 1 ? 1 : 0);
        const auto nudged = [](Expression whole, Expression is_needed, double step) {
            return is_needed.choose(whole + whole.real(step), whole);
        };
        switch (op_) {
            case Op::Convert: return saturate_f64(x);
            case Op::Min:
            case Op::Max: {
                const Expression is_nan = x.apply(Op::IsNan);
                return ((op_ == Op::Min ? y < x : x < y) | is_nan).choose(y, x);
            }
            case Op::Clamp: return x.apply(Op::Max, y).apply(Op::Min, operand(2));
            case Op::IsNan: return x.apply(Op::NotEqual, x);
            case Op::IsInfinite: return x.real(0x1.fffffffffffffp1023) < x.apply(Op::Abs);
            case Op::Trunc: return call("trunc_f64", [&](Expression v) { return truncate_f64(v, scalar_); });
            case Op::Floor: {
                const Expression whole = x.apply(Op::Trunc);
                return nudged(whole, x < whole, -1);
            }
            case Op::Ceil: {
                const Expression whole = x.apply(Op::Trunc);
                return nudged(whole, whole < x, 1);
            }
            case Op::RoundEven: return call("round_even_f64", round_even_f64);
            case Op::FractFloor: return x - x.apply(Op::Floor);
            case Op::ModFloor: return x - y * (x / y).apply(Op::Floor);
            case Op::Sqrt: return call("sqrt_f64", [&](Expression v) { return sqrt_f64(v, scalar_); });
            case Op::InverseSqrt: return x.real(1) / x.apply(Op::Sqrt);
            case Op::Mix: return x + (y - x) * operand(2);
            case Op::Step: return (y < x).choose(x.real(0), x.real(1));
            case Op::SmoothStep: {
                const Expression width = y - x;
                const Expression t = ((operand(2) - x) / width).apply(Op::Max, x.real(0)).apply(Op::Min, x.real(1));
                const Expression slope = x.real(3) - x.real(2) * t;
                return t * t * slope;
            }
            case Op::Dot: return dot(x, y);
            case Op::Length: return dot(x, x).apply(Op::Sqrt);
            case Op::Distance: {
                const Expression between = x - y;
                return dot(between, between).apply(Op::Sqrt);
            }
            case Op::Normalize: return x / spread(dot(x, x).apply(Op::Sqrt));
            case Op::Reflect: return x - spread(dot(x, y)) * x.real(2) * y;
            case Op::Refract: {
                const Expression eta = operand(2), cosine = dot(x, y), sine_squared = eta.real(1) - cosine * cosine;
                const Expression k = eta.real(1) - eta * eta * sine_squared;
                const Expression root = k.apply(Op::Sqrt), along = spread(eta) * x;
                const Expression bent = along - spread(eta * cosine + root) * y;
                return (k < k.real(0)).choose(x.real(0), bent);
            }
            case Op::Cross: {
                const Expression x_next = rotated(x, 1), y_next = rotated(y, 1), first = x_next * rotated(y, 2);
                return first - y_next * rotated(x, 2);
            }
            default: return std::nullopt;
        }
    }

    Builder& builder_;
    Helpers& helpers_;
    TypeTable& types_;
    Op op_;
    List<Value> operands_;
    TypeId result_;
    TypeId type_;  ///< Of the first operand, like the rest.
    TypeId scalar_;
    TypeKind kind_;
    uint32_t bits_;
};

}  // namespace

bool expand_arithmetic(Module& module, const TargetSupport& support) {
    if (support.operations == OperationRules::Vulkan) return false;
    return expand(module, Rounds::UntilDone,
                  [&](Builder& builder, Helpers& helpers, const Inst& inst, List<Value> operands) {
                      if (inst.op != Op::Convert && (inst.op < Op::Add || inst.op > Op::Inverse)) return Value();
                      return ArithmeticExpander(builder, helpers, inst, operands).expand(support.operations);
                  });
}

}  // namespace umber::passes
