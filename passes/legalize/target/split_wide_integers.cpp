#include "passes/legalize/target/split_wide_integers.h"

#include <algorithm>
#include <array>

#include "ir/support/diagnostics.h"
#include "ir/support/format.h"
#include "passes/legalize/target/type_change.h"
#include "passes/legalize/target/word_pairs.h"

namespace umber::passes {

using namespace ir;

namespace {

class Splitting final : public TypeChange {
public:
    explicit Splitting(Module& module)
        : TypeChange(module), types_(module.types), pair_(module.types.vector(TypeTable::kU32, 2)) {}

private:
    const Type& scalar(TypeId type) const { return types_[types_.scalar_of(type)]; }
    bool is_wide(TypeId type) const {
        return types_[type].is_scalar_or_vector() && scalar(type).is_integer() && scalar(type).bits == 64;
    }

    TypeId change_lanes(TypeId type) override {
        if (!is_wide(type)) return type;
        return types_[type].is_scalar() ? pair_ : types_.array(pair_, types_.lanes(type));
    }

    ConstantId change_scalar(const Constant& constant) override {
        if (constant.is_specialized()) throw InternalError("a specialization constant cannot be split into words");
        return module().composite(pair_, std::array{module().u32(static_cast<uint32_t>(constant.bits)),
                                                    module().u32(static_cast<uint32_t>(constant.bits >> 32))});
    }

    /// Appends the lanes of a value that had `type`.
    void append_lanes(Builder& builder, Values& lanes, Value value, TypeId type) const {
        if (types_[type].is_scalar()) return lanes.push_back(value);
        for (uint32_t lane = 0; lane < types_.lanes(type); ++lane) lanes.push_back(builder.extract(value, lane));
    }

    /// Those of every operand, one operand after the other.
    Values all_lanes(Builder& builder, const Operation& operation) const {
        Values lanes;
        for (size_t index = 0; index < operation.operands.size(); ++index) {
            append_lanes(builder, lanes, operation.operands[index], operation.operand_types[index]);
        }
        return lanes;
    }

    Value join(Builder& builder, TypeId type, List<Value> parts) {
        return parts.size() == 1 ? parts[0] : builder.emit(Op::Construct, changed(type), parts);
    }

    Value rewrite(Builder& builder, const Operation& operation) override {
        const Op op = operation.op;
        if (op < Op::Construct || op == Op::Extract || op == Op::Insert) return copy(builder, operation);
        if (!is_wide(operation.type) && (op == Op::Construct || op == Op::Select)) return copy(builder, operation);
        switch (op) {
            case Op::Construct: return join(builder, operation.type, all_lanes(builder, operation));
            case Op::Shuffle: return shuffle(builder, operation);
            case Op::ExtractLane: return extract_lane(builder, operation);
            case Op::Bitcast: return bitcast(builder, operation);
            default: break;
        }

        // The rest go lane by lane. An operand with one lane, such as a condition, serves them all.
        Values results;
        for (uint32_t lane = 0; lane < std::max(types_.lanes(operation.type), types_.lanes(operation.operand_types[0]));
             ++lane) {
            Values operands = operation.operands;
            for (size_t index = 0; index < operands.size(); ++index) {
                if (types_.lanes(operation.operand_types[index]) > 1)
                    operands[index] = builder.extract(operands[index], lane);
            }
            results.push_back(compute(builder, op == Op::Dot ? Op::Multiply : op, types_.scalar_of(operation.type),
                                      types_.scalar_of(operation.operand_types[0]), operands));
        }
        if (op != Op::Dot && op != Op::SubgroupAllEqual) return join(builder, operation.type, results);
        Value total = results[0];
        for (size_t lane = 1; lane < results.size(); ++lane) {
            total = op == Op::Dot ? arithmetic(builder, Op::Add, false, Values{total, results[lane]})
                                  : builder.binary(Op::And, total, results[lane]);
        }
        return total;
    }

    Value shuffle(Builder& builder, const Operation& operation) {
        const Values sources = all_lanes(builder, operation);
        Values lanes;
        for (uint32_t lane = 0; lane < types_.lanes(operation.type); ++lane) {
            lanes.push_back(sources[shuffle_lane(operation.immediate, lane)]);
        }
        return join(builder, operation.type, lanes);
    }

    Value extract_lane(Builder& builder, const Operation& operation) {
        const Values lanes = all_lanes(builder, operation);
        const Value index = lanes.back();
        Value chosen = lanes[0];
        for (uint32_t lane = 1; lane + 1 < lanes.size(); ++lane) {
            chosen = builder.select(builder.binary(Op::Equal, index, module().u32(lane)), lanes[lane], chosen);
        }
        return chosen;
    }

    /// Each 64 bits of the operand become 64 bits of the result.
    Value bitcast(Builder& builder, const Operation& operation) {
        const auto piece_type = [&](TypeId type) {
            return is_wide(type) ? pair_ : types_.vector(types_.scalar_of(type), 64U / scalar(type).bits);
        };
        const TypeId from = operation.operand_types[0];
        const size_t count = 64U / scalar(from).bits;
        const Values lanes = all_lanes(builder, operation);
        Values pieces;
        for (size_t first = 0; first < lanes.size(); first += count) {
            const Value piece = join(builder, piece_type(from), List<Value>(lanes).subspan(first, count));
            pieces.push_back(builder.emit(Op::Bitcast, piece_type(operation.type), {piece}));
        }
        return join(builder, operation.type, pieces);
    }

    /// One lane of an op, whose result was of `type` and whose first operand was of `from`.
    Value compute(Builder& builder, Op op, TypeId type, TypeId from, List<Value> operands) {
        if (info(op).shape == OpShape::Conversion) return convert(builder, operands[0], from, type);
        const bool is_signed = types_[from].kind == TypeKind::Signed;
        const auto less = [&](Value left, Value right) {
            return arithmetic(builder, Op::Less, is_signed, Values{left, right});
        };
        const auto extreme = [&](Op which, Value left, Value right) {
            return builder.select(which == Op::Min ? less(left, right) : less(right, left), left, right);
        };
        const Value first = operands[0], last = operands.back();
        switch (op) {
            case Op::Equal: return builder.unary(Op::All, builder.binary(op, first, last));
            case Op::NotEqual: return builder.unary(Op::Any, builder.binary(op, first, last));
            case Op::Greater: return less(last, first);
            case Op::LessEqual: return builder.unary(Op::Not, less(last, first));
            case Op::GreaterEqual: return builder.unary(Op::Not, less(first, last));
            case Op::Min:
            case Op::Max: return extreme(op, first, last);
            case Op::Clamp: return extreme(Op::Min, extreme(Op::Max, first, operands[1]), last);
            case Op::Remainder: {
                const Value quotient = arithmetic(builder, Op::Divide, is_signed, operands);
                const Value multiple = arithmetic(builder, Op::Multiply, is_signed, Values{quotient, last});
                return arithmetic(builder, Op::Subtract, is_signed, Values{first, multiple});
            }
            default: break;
        }
        const std::optional<SubgroupArithmetic> combining = subgroup_arithmetic(op);
        const Op core = combining ? combining->combine : op;
        const bool treats_words_alike =
            core == Op::Select || (core >= Op::And && core <= Op::Not) || info(core).shape == OpShape::Subgroup;
        return treats_words_alike ? builder.emit(op, changed(type), operands)
                                  : arithmetic(builder, op, is_signed, operands);
    }

    Value arithmetic(Builder& builder, Op op, bool is_signed, List<Value> operands) {
        const bool heeds_sign = op == Op::Less || op == Op::Divide || op == Op::ShiftRight || op == Op::MultiplyHigh ||
                                op == Op::Abs || op == Op::Sign;
        const auto define = [&](Builder& body, List<Value> params) {
            return define_arithmetic(body, op, is_signed, params);
        };
        // With a known count, little is left of a shift.
        if ((op == Op::ShiftLeft || op == Op::ShiftRight) && operands[1].constant()) return define(builder, operands);
        return helpers().call(builder, format("{}_{}64", info(op).text, heeds_sign && is_signed ? 'i' : 'u'), operands,
                              define);
    }

    static Value define_arithmetic(Builder& builder, Op op, bool is_signed, List<Value> operands) {
        using namespace word_pairs;
        const WordPair left = WordPair::of(builder, operands[0]), right = WordPair::of(builder, operands.back());
        switch (op) {
            case Op::Less: return is_less(left, right, is_signed).value();
            case Op::Add: return add(left, right).vector(builder);
            case Op::Subtract: return subtract(left, right).vector(builder);
            case Op::Negate: return negate(left).vector(builder);
            case Op::Abs: return word_pairs::abs(left).vector(builder);
            case Op::Sign: return sign(left).vector(builder);
            case Op::Multiply: return multiply(left, right).vector(builder);
            case Op::MultiplyHigh: return multiply_high(left, right, is_signed).vector(builder);
            case Op::Divide: return divide(builder, left, right, is_signed).vector(builder);
            case Op::ShiftLeft: return shift_left(left, right.low).vector(builder);
            case Op::ShiftRight: return shift_right(left, right.low, is_signed).vector(builder);
            default: throw InternalError(format("`{}` cannot be split into words", info(op).text));
        }
    }

    Value convert(Builder& builder, Value value, TypeId from, TypeId to) {
        if (is_wide(from) && is_wide(to)) return value;
        const bool is_signed =
            types_[is_wide(to) && types_[from].kind == TypeKind::Float ? to : from].kind == TypeKind::Signed;
        const TypeId other = is_wide(from) ? to : from;
        if (types_[other].kind != TypeKind::Float) {
            if (is_wide(from)) return Expression(builder, value)[0].convert(to).value();
            return word_pairs::extend({builder, value}, is_signed).vector(builder);
        }

        // An `f16` goes by way of `f32`. Where that rounds an integer, the `f16` is infinite anyway.
        const uint32_t bits = types_[other].bits == 64 ? 64 : 32;
        const TypeId real = types_.floating(bits);
        const char letter = is_signed ? 'i' : 'u';
        if (is_wide(to)) {
            return helpers().call(builder, format("f{}_to_{}64", bits, letter),
                                  Values{builder.emit(Op::Convert, real, {value})},
                                  [&](Builder& body, List<Value> params) {
                                      return word_pairs::from_float({body, params[0]}, is_signed).vector(body);
                                  });
        }
        const Value result = helpers().call(
            builder, format("{}64_to_f{}", letter, bits), Values{value}, [&](Builder& body, List<Value> params) {
                const WordPair pair = WordPair::of(body, params[0]);
                return (bits == 64 ? word_pairs::to_f64(pair, is_signed, real) : word_pairs::to_f32(pair, is_signed))
                    .value();
            });
        return builder.emit(Op::Convert, to, {result});
    }

    TypeTable& types_;
    TypeId pair_;
};

}  // namespace

bool split_wide_integers(Module& module, const TargetSupport& support) {
    return !support.has_64_bit_integers && Splitting(module).run();
}

}  // namespace umber::passes
