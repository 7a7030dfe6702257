#include "passes/optimize/relax_floats.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ir/fold/fold.h"
#include "ir/rewriter.h"
#include "ir/scalar_bits.h"

namespace umber::passes {

using namespace ir;

namespace {

/// The operands of an instruction, which stay valid while the body grows.
using Operands = std::array<Value, 3>;

/// Each rule gives the replacement, or none if it does not apply.
class FloatRelaxer {
public:
    explicit FloatRelaxer(Builder& builder) : builder_(builder), module_(builder.module()) {}

    Value relax(Op op, TypeId type, const Operands& operands) {
        const auto [a, b, c] = operands;
        switch (op) {
            case Op::Add: return sum(a, b);
            case Op::Subtract: return difference(a, b);
            case Op::Multiply:
            case Op::Scale: return product(a, b);
            case Op::Divide: return quotient(a, b);
            case Op::Pow: return power(a, b);
            case Op::Mix: return number_in(c) == 0 ? a : number_in(c) == 1 ? b : a == b ? a : Value();
            case Op::MulAdd: return number_in(a) == 0 || number_in(b) == 0 ? c : Value();
            case Op::Dot: return number_in(b) == 0 ? module_.zero(type) : Value();
            case Op::Exp: return operand_of(Op::Ln, a);
            case Op::Ln: return operand_of(Op::Exp, a);
            case Op::Exp2: return operand_of(Op::Log2, a);
            case Op::Log2: return operand_of(Op::Exp2, a);
            case Op::Select: return extreme(a, b, c);
            default: return {};
        }
    }

private:
    std::optional<Operands> match(Op op, Value value) const {
        const Body& body = builder_.body();
        const InstId id = value.inst();
        if (!id || body[id].op != op || (body[id].flags & kPrecise) != 0) return std::nullopt;
        Operands operands;
        std::ranges::copy(body.operands(id), operands.begin());
        return operands;
    }

    Value operand_of(Op op, Value value) const { return match(op, value).value_or(Operands())[0]; }

    /// The number in every lane of a constant.
    std::optional<double> number_in(Value value) const {
        ConstantId id = value.constant();
        if (id && module_.constants[id].kind == ConstantKind::Composite) {
            const List<ConstantId> parts = module_.constants[id].parts;
            if (std::ranges::count(parts, parts[0]) != std::ssize(parts)) return std::nullopt;
            id = parts[0];
        }
        const std::optional<uint64_t> bits = id ? module_.known_bits(id) : std::nullopt;
        if (!bits) return std::nullopt;
        return float_value(*bits, module_.types[module_.constants[id].type].bits);
    }

    /// A constant of the type of `like`, with `number` in every lane.
    Value filled(Value like, double number) const {
        const TypeId type = builder_.type_of(like);
        return module_.splat(type, module_.floating(module_.types.scalar_of(type), number));
    }

    /// None unless both are constants, and no lane of the result has overflowed or become too small for a GPU to keep.
    Value fold_in_range(Op op, Value a, Value b) const {
        if (!a.constant() || !b.constant()) return {};
        const TypeId type = module_.types.lanes(builder_.type_of(a)) > 1 ? builder_.type_of(a) : builder_.type_of(b);
        const Operands lanes{builder_.splat(type, a), builder_.splat(type, b)};
        const ConstantId result = fold(module_, op, type, List<Value>(lanes).first(2));
        if (!result) return {};
        const uint32_t width = module_.types[module_.types.scalar_of(type)].bits;
        const double least = std::ldexp(1.0, width == 16 ? -14 : width == 32 ? -126 : -1022);
        std::array<uint64_t, 4> bits{};
        write_bits(module_, result, bits.data());
        for (uint32_t lane = 0; lane < module_.types.lanes(type); ++lane) {
            const double size = std::fabs(float_value(bits[lane], width));
            const bool may_be_zero = op == Op::Add || op == Op::Subtract;
            if (!std::isfinite(size) || (size < least && !(may_be_zero && size == 0))) return {};
        }
        return result;
    }

    Value add(Value a, Value b) {
        const Value simpler = sum(a, b);
        return simpler ? simpler : builder_.binary(Op::Add, a, b);
    }

    /// `b` may be a scalar beside a vector.
    Value multiply(Value a, Value b) {
        const TypeId type = builder_.type_of(a);
        return builder_.emit(builder_.type_of(b) == type ? Op::Multiply : Op::Scale, type, {a, b});
    }

    /// `(x + 1) + 2` is `x + 3`. `op` joins the constant.
    Value offset_again(Value value, Op op, Value constant) {
        if (const auto inner = match(Op::Add, value)) {
            if (const Value offset = fold_in_range(op, (*inner)[1], constant)) return add((*inner)[0], offset);
        }
        const auto inner = match(Op::Subtract, value);
        if (!inner) return {};
        if (const Value start = fold_in_range(op, (*inner)[0], constant)) {
            return builder_.binary(Op::Subtract, start, (*inner)[1]);
        }
        const Value offset = fold_in_range(op == Op::Add ? Op::Subtract : Op::Add, (*inner)[1], constant);
        return offset ? add((*inner)[0], builder_.unary(Op::Negate, offset)) : Value();
    }

    Value sum(Value a, Value b) {
        if (a.constant()) std::swap(a, b);
        if (number_in(b) == 0) return a;
        if (const auto less = match(Op::Subtract, a); less && (*less)[1] == b) return (*less)[0];
        if (const auto less = match(Op::Subtract, b); less && (*less)[1] == a) return (*less)[0];
        return offset_again(a, Op::Add, b);
    }

    Value difference(Value a, Value b) {
        if (a == b) return filled(a, 0);
        if (number_in(b) == 0) return a;
        if (number_in(a) == 0) return builder_.unary(Op::Negate, b);
        if (const auto more = match(Op::Add, a); more && ((*more)[0] == b || (*more)[1] == b)) {
            return (*more)[(*more)[0] == b ? 1 : 0];
        }
        if (const auto less = match(Op::Subtract, b); less && (*less)[0] == a) return (*less)[1];
        return offset_again(a, Op::Subtract, b);
    }

    Value product(Value a, Value b) {
        if (number_in(a) == 0 || number_in(b) == 0) return filled(a, 0);
        if (a == b) return square(a);
        if (a.constant() && builder_.type_of(a) == builder_.type_of(b)) std::swap(a, b);
        for (const Op op : {Op::Multiply, Op::Scale}) {
            const auto inner = match(op, a);
            const Value factor = inner ? fold_in_range(Op::Multiply, (*inner)[1], b) : Value();
            if (factor) return multiply((*inner)[0], factor);
        }
        return {};
    }

    Value square(Value value) {
        if (const Value radicand = operand_of(Op::Sqrt, value)) return radicand;
        const Value vector = operand_of(Op::Length, value);
        return vector ? builder_.binary(Op::Dot, vector, vector) : Value();
    }

    Value quotient(Value a, Value b) {
        if (number_in(a) == 0) return filled(a, 0);
        if (a == b) return filled(a, 1);
        if (const Value reciprocal = fold_in_range(Op::Divide, filled(b, 1), b)) {
            const Value simpler = product(a, reciprocal);
            return simpler ? simpler : multiply(a, reciprocal);
        }
        if (const Value radicand = operand_of(Op::Sqrt, b))
            return multiply(a, builder_.unary(Op::InverseSqrt, radicand));
        // One division in place of one for each lane.
        const Value divisor = scalar_in(b);
        if (!divisor) return {};
        if (operand_of(Op::Length, divisor) == a) return builder_.unary(Op::Normalize, a);
        const Value simpler = quotient(filled(divisor, 1), divisor);
        return multiply(a, simpler ? simpler : builder_.binary(Op::Divide, filled(divisor, 1), divisor));
    }

    /// The scalar that a vector was built from, if it is in every lane.
    Value scalar_in(Value vector) const {
        const Body& body = builder_.body();
        if (!vector.inst() || body[vector.inst()].op != Op::Construct) return {};
        const List<Value> parts = body.operands(vector.inst());
        return std::ranges::count(parts, parts[0]) == module_.types.lanes(body[vector.inst()].type) ? parts[0]
                                                                                                    : Value();
    }

    Value power(Value base, Value exponent) {
        const std::optional<double> number = number_in(exponent);
        if (number == 0) return filled(base, 1);
        if (number == 1) return base;
        if (number == 0.5) return builder_.unary(Op::Sqrt, base);
        if (number == -0.5) return builder_.unary(Op::InverseSqrt, base);
        if (number == -1) return builder_.binary(Op::Divide, filled(base, 1), base);
        const double count = number.value_or(0);
        if (count != 2 && count != 3 && count != 4)
            return number_in(base) == 2 ? builder_.unary(Op::Exp2, exponent) : Value();
        const Value simpler = square(base);
        const Value squared = simpler ? simpler : multiply(base, base);
        return count == 2 ? squared : multiply(squared, count == 3 ? base : squared);
    }

    /// `if a < b { a } else { b }` is the minimum.
    Value extreme(Value condition, Value if_true, Value if_false) {
        for (const Op op : {Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual}) {
            const auto compared = match(op, condition);
            if (!compared) continue;
            const bool takes_left = *compared == Operands{if_true, if_false};
            if (!takes_left && *compared != Operands{if_false, if_true}) return {};
            const bool is_less = op == Op::Less || op == Op::LessEqual;
            return builder_.binary(is_less == takes_left ? Op::Min : Op::Max, if_true, if_false);
        }
        return {};
    }

    Builder& builder_;
    Module& module_;
};

bool is_loose_float_arithmetic(const Module& module, const Inst& inst) {
    return inst.op >= Op::Select && has(inst.op, kPure) && !has(inst.op, kGpuState) && (inst.flags & kPrecise) == 0 &&
           module.types[inst.type].is_scalar_or_vector() &&
           module.types[module.types.scalar_of(inst.type)].kind == TypeKind::Float;
}

}  // namespace

bool relax_floats(Module& module, Function& function) {
    const Body& body = function.body;
    const auto is_loose = [&](const Inst& inst) { return is_loose_float_arithmetic(module, inst); };
    if (std::ranges::none_of(body.insts, is_loose)) return false;

    Builder builder(module);
    Rewriter rewriter(builder, body);
    FloatRelaxer relaxer(builder);
    bool has_changed = false;
    for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
        Value simpler;
        if (is_loose(body[id])) {
            Operands operands;
            std::ranges::copy(rewriter.map_operands(id), operands.begin());
            simpler = relaxer.relax(body[id].op, body[id].type, operands);
        }
        if (simpler) {
            rewriter.replace(id, simpler);
            has_changed = true;
        } else {
            rewriter.copy(id);
        }
    }
    if (has_changed) function.body = builder.finish();
    return has_changed;
}

}  // namespace umber::passes
