#include "passes/legalize/target/expand_subgroups.h"

#include <limits>

#include "passes/legalize/target/expand.h"

namespace umber::passes {

using namespace ir;

namespace {

Expression ask(Builder& builder, Op op) { return {builder, builder.emit(op, kU32, List<Value>())}; }

Expression shuffle(Builder& builder, Expression value, Expression lane) {
    return {builder, builder.emit(Op::SubgroupShuffle, value.type(), {value.value(), lane.value()})};
}

/// One word of a ballot, without the lanes from `limit` on.
Expression lanes_below(Expression ballot, uint32_t word, Expression limit) {
    const Expression partial = (limit.integer(1) << limit) - 1;
    const Expression if_not_beyond = (limit < 32 * word).choose(limit.integer(0), partial);
    const Expression mask = (limit >= 32 * word + 32).choose(limit.integer(UINT32_MAX), if_not_beyond);
    return ballot[word] & mask;
}

/// SPIRV-Cross's own does not compile for iOS.
Value ballot_rank(Builder& builder, List<Value> params) {
    const Expression ballot(builder, params[0]), lane = ask(builder, Op::SubgroupLane);
    Expression rank = lane.integer(0);
    for (uint32_t word = 0; word < 4; ++word) rank = rank + lanes_below(ballot, word, lane).apply(Op::CountOnes);
    return rank.value();
}

/// The highest lane below `limit` that takes part, or all ones.
Value last_lane_below(Builder& builder, List<Value> params) {
    Module& module = builder.module();
    const Expression limit(builder, params[0]);
    const Expression ballot(builder,
                            builder.emit(Op::SubgroupBallot, module.types.vector(kU32, 4), {module.boolean(true)}));
    Expression found = limit.integer(UINT32_MAX);
    for (uint32_t word = 0; word < 4; ++word) {
        const Expression lanes = lanes_below(ballot, word, limit), highest = lanes.apply(Op::HighestBit) + 32 * word;
        found = lanes.is_zero().choose(found, highest);
    }
    return found.value();
}

Expression identity(Op combine, Expression like, const Type& scalar) {
    if (scalar.kind == TypeKind::Float) {
        constexpr double kInfinity = std::numeric_limits<double>::infinity();
        return like.real(combine == Op::Min ? kInfinity : combine == Op::Max ? -kInfinity : combine == Op::Multiply);
    }
    const uint64_t sign = scalar.kind == TypeKind::Signed ? uint64_t{1} << (scalar.bits - 1) : 0;
    switch (combine) {
        case Op::Multiply: return like.integer(1);
        case Op::And: return like.integer(UINT64_MAX);
        case Op::Min: return like.integer(~sign);
        case Op::Max: return like.integer(sign);
        default: return like.integer(0);
    }
}

/// The lanes that take part form a list, each pointing to the one before it. Every round, a lane takes in the total of
/// the lane that it points to, and then points where that one does. A lane at the head of its list points to itself.
/// Without a `cluster`, all lanes are in one list.
Value scan(Builder& builder, Helpers& helpers, SubgroupArithmetic arithmetic, Value own, Value cluster) {
    const auto last_below = [&](Expression limit) {
        return Expression(builder, helpers.call(builder, "last_lane_below", Values{limit.value()}, last_lane_below));
    };
    const Expression lane = ask(builder, Op::SubgroupLane);
    const Expression size = cluster ? Expression(builder, cluster) : ask(builder, Op::SubgroupSize);
    const Expression start = cluster ? lane & ~(size - 1) : lane.integer(0);
    const Expression before = last_below(lane), place = lane - start;
    const Expression previous = (before - start < place).choose(before, lane);

    Values carried;
    const Label loop = builder.begin_loop(Values{lane.integer(1).value(), own, previous.value()}, carried);
    const Expression reach(builder, carried[0]), total(builder, carried[1]), link(builder, carried[2]);
    builder.begin_if((reach < size).value());
    builder.begin_else();
    builder.break_to(loop, Values{total.value()});
    builder.end();
    const Expression combined = shuffle(builder, total, link).apply(arithmetic.combine, total);
    const Expression next_total = (link < lane).choose(combined, total), further = shuffle(builder, link, link);
    const Expression next_link = (further < link).choose(further, lane);
    builder.continue_to(loop, Values{(reach * 2).value(), next_total.value(), next_link.value()});
    const Expression inclusive(builder, builder.end()[0]);

    if (arithmetic.range == LaneRange::Inclusive) return inclusive.value();
    if (arithmetic.range != LaneRange::Exclusive) return shuffle(builder, inclusive, last_below(start + size)).value();
    const TypeTable& types = builder.module().types;
    const Expression none = identity(arithmetic.combine, inclusive, types[types.scalar_of(inclusive.type())]);
    const Expression below = shuffle(builder, inclusive, previous);
    return (previous < lane).choose(below, none).value();
}

/// Gives what replaces one instruction, or none.
class SubgroupExpander {
public:
    SubgroupExpander(Builder& builder, Helpers& helpers, Op op, List<Value> operands, bool is_hlsl)
        : builder_(builder),
          helpers_(helpers),
          types_(builder.module().types),
          op_(op),
          operands_(operands),
          x_(builder, operands[0]),
          scalar_(types_[types_.scalar_of(x_.type())]),
          is_hlsl_(is_hlsl) {}

    Value expand() {
        if (const std::optional<SubgroupArithmetic> arithmetic = subgroup_arithmetic(op_)) return combine(*arithmetic);
        if (op_ == Op::SubgroupBallotRank) return helpers_.call(builder_, "ballot_rank", operands_, ballot_rank);
        if (op_ == Op::SubgroupAllEqual && (is_wide_integer() || (is_hlsl_ && lanes() > 1))) {
            const Value first = builder_.emit(Op::SubgroupBroadcastFirst, x_.type(), operands_);
            const Value is_equal =
                builder_.emit(Op::All, TypeTable::kBool, {builder_.binary(Op::Equal, x_.value(), first)});
            return builder_.emit(Op::SubgroupAll, TypeTable::kBool, {is_equal});
        }
        return is_wide_integer() && !is_hlsl_ ? move_in_words() : Value();
    }

private:
    bool is_wide_integer() const { return scalar_.is_integer() && scalar_.bits == 64; }
    uint32_t lanes() const { return types_.lanes(x_.type()); }

    /// The same operation on another value.
    Expression repeat(Expression value) const {
        Values operands{value.value()};
        operands.append(operands_.subspan(1));
        return {builder_, builder_.emit(op_, value.type(), operands)};
    }

    Value move_in_words() const {
        const TypeId scalar = types_.scalar_of(x_.type()), u64 = types_.integer(64, false);
        const Expression bits = x_.convert(u64);
        const Expression low = repeat(bits.convert(kU32)).convert(u64);
        return ((repeat((bits >> 32).convert(kU32)).convert(u64) << 32) | low).convert(scalar).value();
    }

    Value combine(SubgroupArithmetic arithmetic) {
        // Both languages combine bits only in integers, and HLSL only in unsigned ones.
        if (scalar_.kind == TypeKind::Bool) return (~repeat(x_.convert(kU32)).is_zero()).value();
        const bool is_bitwise = arithmetic.combine >= Op::And && arithmetic.combine <= Op::Xor;
        if (is_hlsl_ && is_bitwise && scalar_.kind == TypeKind::Signed) {
            return repeat(x_.bitcast(types_.integer(scalar_.bits, false))).bitcast(types_.scalar_of(x_.type())).value();
        }

        const bool has_scans = arithmetic.combine == Op::Add || arithmetic.combine == Op::Multiply;
        const bool is_native =
            arithmetic.range == LaneRange::All || (has_scans && arithmetic.range != LaneRange::Cluster);
        if (!is_native || is_wide_integer()) {
            return helpers_.call(builder_, info(op_).text, operands_, [&](Builder& body, List<Value> params) {
                return scan(body, helpers_, arithmetic, params[0], params.size() > 1 ? params[1] : Value());
            });
        }
        if (!is_hlsl_ || arithmetic.range != LaneRange::Inclusive) return {};
        const Op exclusive = arithmetic.combine == Op::Add ? Op::SubgroupExclusiveSum : Op::SubgroupExclusiveProduct;
        return builder_.binary(arithmetic.combine, builder_.emit(exclusive, x_.type(), operands_), x_.value());
    }

    Builder& builder_;
    Helpers& helpers_;
    TypeTable& types_;
    Op op_;
    List<Value> operands_;
    Expression x_;
    Type scalar_;
    bool is_hlsl_;
};

}  // namespace

bool expand_subgroups(Module& module, const TargetSupport& support) {
    if (support.operations == OperationRules::Vulkan) return false;
    return expand(
        module, Rounds::UntilDone, [&](Builder& builder, Helpers& helpers, const Inst& inst, List<Value> operands) {
            if (info(inst.op).shape != OpShape::Subgroup || operands.empty()) return Value();
            return SubgroupExpander(builder, helpers, inst.op, operands, support.operations == OperationRules::Hlsl)
                .expand();
        });
}

}  // namespace umber::passes
