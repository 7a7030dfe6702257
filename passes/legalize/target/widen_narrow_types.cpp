// A widened value is always one that its narrow type holds: an integer is extended by its own sign, and a float is
// exact in `f16`. So comparisons and moves stay as they are, and an op that can leave the range is followed by `fit`.
#include "passes/legalize/target/widen_narrow_types.h"

#include "ir/scalar_bits.h"
#include "passes/legalize/buffer_words.h"
#include "passes/legalize/members.h"
#include "passes/legalize/target/expression.h"
#include "passes/legalize/target/type_change.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Whether `op` gives a value of the narrow type whenever its operands are such.
bool stays_in_range(Op op, TypeKind kind) {
    if (op <= Op::Select) return true;
    const bool is_float = kind == TypeKind::Float;
    if (info(op).shape == OpShape::Subgroup) {
        // Any bits may come from a lane that takes no part, and in an integer they would spoil its neighbours in a
        // word.
        const std::optional<SubgroupArithmetic> arithmetic = subgroup_arithmetic(op);
        return is_float && (!arithmetic || arithmetic->combine == Op::Min || arithmetic->combine == Op::Max);
    }
    switch (op) {
        case Op::And:
        case Op::Or:
        case Op::Xor:
        case Op::ShiftRight:
        case Op::Sign:
        case Op::Min:
        case Op::Max:
        case Op::Clamp:
        case Op::Floor:
        case Op::Ceil:
        case Op::Trunc:
        case Op::RoundEven:
        case Op::Step:
        case Op::Transpose: return true;
        case Op::Not: return kind == TypeKind::Signed;
        case Op::Negate:
        case Op::Abs: return is_float;
        default: return false;
    }
}

bool holds_every_value(const Type& to, const Type& from) {
    if (from.kind == TypeKind::Bool) return true;
    if (from.kind == to.kind) return from.bits <= to.bits;
    return from.is_integer() && from.bits < to.bits && to.kind != TypeKind::Unsigned;
}

Expression largest(Expression like, const Type& integer) {
    return like.integer(width_mask(integer.bits - (integer.kind == TypeKind::Signed ? 1U : 0U)));
}

Expression at_most_largest(Expression value, const Type& integer) {
    return value.apply(Op::Min, largest(value, integer));
}

Expression at_least_smallest(Expression value, const Type& integer) {
    if (integer.kind == TypeKind::Unsigned) return value;
    return value.apply(Op::Max, value.integer(0 - sign_bit(integer.bits)));
}

/// To nearest, ties to even. `pack_half2x16` would be shorter, but Direct3D's truncates and any may flush.
Expression round_to_f16(Expression value) {
    constexpr uint32_t kSign = 0x8000'0000, kInfinity = 0x7f80'0000;
    constexpr uint32_t kSmallestNormal = 0x3880'0000, kFirstToOverflow = 0x477f'f000;
    constexpr uint32_t kLostBits = 13, kLostMask = (1U << kLostBits) - 1;
    const Expression bits = value.bitcast(kU32);
    const Expression size = bits & ~kSign;
    const Expression normal = (size + (size >> kLostBits & 1) + kLostMask / 2) & ~kLostMask;
    const Expression steps = (size.bitcast(kF32) * value.real(0x1p24)).apply(Op::RoundEven);
    const Expression subnormal = (steps * value.real(0x1p-24)).bitcast(kU32);
    const Expression finite = (size < kSmallestNormal).choose(subnormal, normal);
    const Expression infinite_or_nan = size.apply(Op::Max, size.integer(kInfinity));
    const Expression rounded = (size < kFirstToOverflow).choose(finite, infinite_or_nan);
    return (rounded | (bits & kSign)).bitcast(kF32);
}

/// From `f64` to `f32`, towards zero and with the last bit set if any was lost, so that rounding again is harmless.
Expression round_to_odd(Expression wide, TypeId f64) {
    const Expression nearest = wide.convert(kF32);
    const Expression size = wide.apply(Op::Abs);
    const Expression nearest_size = nearest.convert(f64).apply(Op::Abs);
    const Expression has_grown = (size < nearest_size).convert(kU32);
    const Expression is_inexact = size.apply(Op::NotEqual, nearest_size).convert(kU32);
    return ((nearest.bitcast(kU32) - has_grown) | is_inexact).bitcast(kF32);
}

class Widening final : public TypeChange {
public:
    Widening(Module& module, const TargetSupport& support)
        : TypeChange(module), types_(module.types), support_(support) {}

private:
    const Type& scalar(TypeId type) const { return types_[types_.scalar_of(type)]; }
    /// Whether a type is a scalar, vector or matrix that the target lacks.
    bool is_narrow(TypeId type) const {
        const bool is_numeric = types_[type].kind >= TypeKind::Signed && types_[type].kind <= TypeKind::Matrix;
        return is_numeric && scalar(type).bits < 32 && !support_.has(scalar(type));
    }

    TypeId change_lanes(TypeId type) override {
        if (!is_narrow(type)) return type;
        const TypeKind kind = scalar(type).kind;
        const TypeId lane = kind == TypeKind::Float ? kF32 : types_.integer(32, kind == TypeKind::Signed);
        return types_.vector(lane, types_.lanes(type));
    }

    ConstantId change_scalar(const Constant& constant) override {
        const Type& type = types_[constant.type];
        Constant wide = constant;
        wide.type = changed(constant.type);
        if (type.kind == TypeKind::Float) wide.bits = float_bits(float_value(constant.bits, type.bits), 32);
        if (type.kind == TypeKind::Signed) wide.bits = static_cast<uint32_t>(sign_extend(constant.bits, type.bits));
        return module().constants.intern(wide);
    }

    Value rewrite(Builder& builder, const Operation& operation) override {
        if (operation.op == Op::Load) return load(builder, operation.operands[0], operation.type);
        if (operation.op == Op::Bitcast) return bitcast(builder, operation);
        if (!is_narrow(operation.type)) return copy(builder, operation);

        const Type& narrow = scalar(operation.type);
        const Expression first(builder, operation.operands[0]), last(builder, operation.operands.back());
        switch (operation.op) {
            case Op::Convert: return convert(builder, first, operation.operand_types[0], operation.type);
            case Op::ShiftLeft: return fit(builder, (first << (last & (narrow.bits - 1U))).value(), operation.type);
            case Op::ShiftRight: return (first >> (last & (narrow.bits - 1U))).value();
            case Op::MultiplyHigh: return (first * last >> narrow.bits).value();
            default: break;
        }
        const Expression result(builder, copy(builder, operation));
        if (narrow.is_integer()) {
            // The first lane gets the identity of the wide type.
            if (operation.op == Op::SubgroupExclusiveMin) return at_most_largest(result, narrow).value();
            if (operation.op == Op::SubgroupExclusiveMax) return at_least_smallest(result, narrow).value();
        }
        return stays_in_range(operation.op, narrow.kind) ? result.value()
                                                         : fit(builder, result.value(), operation.type);
    }

    /// Wraps or rounds a wide value to what the narrow `type` holds.
    Value fit(Builder& builder, Value value, TypeId type) {
        if (types_[type].kind == TypeKind::Matrix) {
            Values columns;
            for (uint32_t column = 0; column < types_[type].count; ++column) {
                columns.push_back(fit(builder, builder.extract(value, column), types_[type].element));
            }
            return builder.emit(Op::Construct, changed(type), columns);
        }
        const Type& narrow = scalar(type);
        const Expression wide(builder, value);
        if (narrow.kind == TypeKind::Unsigned) return (wide & largest(wide, narrow)).value();
        if (narrow.kind == TypeKind::Signed) return (wide << (32U - narrow.bits) >> (32U - narrow.bits)).value();
        return helpers().call(builder, "round_to_f16", Values{value}, [](Builder& body, List<Value> params) {
            return round_to_f16({body, params[0]}).value();
        });
    }

    Value convert(Builder& builder, Expression value, TypeId from_type, TypeId to_type) {
        const Type &from = scalar(from_type), &to = scalar(to_type);
        const bool is_from_float = from.kind == TypeKind::Float;
        const Expression wide = is_from_float && from.bits == 64 && !to.is_integer()
                                    ? round_to_odd(value, types_.scalar_of(from_type))
                                    : value.convert(changed(types_.scalar_of(to_type)));
        if (is_from_float && to.is_integer()) return at_least_smallest(at_most_largest(wide, to), to).value();
        return holds_every_value(to, from) ? wide.value() : fit(builder, wide.value(), to_type);
    }

    /// An input comes from the host or from interpolation, and workgroup memory starts with any bits.
    Value load(Builder& builder, Value pointer, TypeId type) {
        const GlobalId global = builder.body().root_of(pointer).global();
        const auto is_in = [&](AddressSpace space) { return global && module().globals[global].space == space; };
        const bool is_input = is_in(AddressSpace::Input);
        if (!is_changed(type) || (!is_input && !is_in(AddressSpace::Workgroup))) return builder.load(pointer);
        if (is_narrow(type)) {
            const Value value = builder.load(pointer);
            return is_input || scalar(type).is_integer() ? fit(builder, value, type) : value;
        }
        return assemble(builder, changed(type), [&](Value index) {
            return load(builder, member_pointer(builder, pointer, index), member_type(module(), type, index));
        });
    }

    Value bitcast(Builder& builder, const Operation& operation) {
        const TypeId from = operation.operand_types[0], to = operation.type;
        if (scalar(from).is_integer() && scalar(to).is_integer() && scalar(from).bits == scalar(to).bits) {
            return convert(builder, {builder, operation.operands[0]}, from, to);
        }
        return from_words(builder, to_words(builder, operation.operands[0], from), to);
    }

    Value lane_of(Builder& builder, Value value, uint32_t lane) const {
        return types_.lanes(builder.type_of(value)) == 1 ? value : builder.extract(value, lane);
    }

    Value vector_of(Builder& builder, List<Value> lanes) const {
        if (lanes.size() == 1) return lanes[0];
        return builder.emit(Op::Construct, types_.vector(builder.type_of(lanes[0]), size32(lanes)), lanes);
    }

    bool is_wide_f16(TypeId type) const { return is_narrow(type) && scalar(type).kind == TypeKind::Float; }

    /// The bits of a value that had `type`, as a `u32` or a `uvec2`. The first lane takes the lowest.
    Value to_words(Builder& builder, Value value, TypeId type) {
        const uint32_t bits = scalar(type).bits, lanes = types_.lanes(type);
        if (bits >= 32) return builder.emit(Op::Bitcast, types_.vector(kU32, bits * lanes / 32), {value});
        std::vector<Value> words((bits * lanes + 31) / 32, module().u32(0));
        for (uint32_t lane = 0; lane < lanes; ++lane) {
            Value& word = words[lane * bits / 32];
            const Value part = lane_of(builder, value, lane);
            if (is_wide_f16(type)) {
                const Value next = ++lane < lanes ? lane_of(builder, value, lane) : module().zero(kF32);
                word = builder.emit(Op::PackHalf2x16, kU32, {vector_of(builder, Values{part, next})});
                continue;
            }
            Expression piece(builder, to_word(builder, part));
            if (scalar(type).kind == TypeKind::Signed) piece = piece & piece.integer(width_mask(bits));
            word = builder.binary(Op::Or, word, (piece << lane * bits % 32).value());
        }
        return vector_of(builder, words);
    }

    Value from_words(Builder& builder, Value words, TypeId type) {
        const uint32_t bits = scalar(type).bits;
        if (bits >= 32) return builder.emit(Op::Bitcast, type, {words});
        Values lanes;
        for (uint32_t lane = 0; lane < types_.lanes(type); ++lane) {
            const Expression word(builder, lane_of(builder, words, lane * bits / 32));
            if (is_wide_f16(type)) {
                const Value pair = builder.emit(Op::UnpackHalf2x16, types_.vector(kF32, 2), {word.value()});
                lanes.push_back(builder.extract(pair, lane % 2));
            } else {
                lanes.push_back(
                    from_word(builder, (word >> lane * bits % 32).value(), changed(types_.scalar_of(type))));
            }
        }
        const Value value = vector_of(builder, lanes);
        return is_narrow(type) && !is_wide_f16(type) ? fit(builder, value, type) : value;
    }

    TypeTable& types_;
    const TargetSupport& support_;
};

}  // namespace

bool widen_narrow_types(Module& module, const TargetSupport& support) {
    return !(support.has_8_bits && support.has_16_bits) && Widening(module, support).run();
}

}  // namespace umber::passes
