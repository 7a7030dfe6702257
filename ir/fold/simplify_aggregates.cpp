#include "ir/fold/simplifier.h"

namespace umber::ir {
namespace {

/// How many instructions a member is followed through.
constexpr uint32_t kLongestChain = 64;
/// An insert becomes a construct only up to this many members, since each would copy them all.
constexpr uint32_t kMostRebuiltMembers = 16;

/// Where a member comes from: a member of `source`, or `source` itself.
struct Origin {
    static constexpr uint32_t kWhole = UINT32_MAX;

    Value source;
    uint32_t member = kWhole;

    bool is_whole() const { return member == kWhole; }
    bool operator==(const Origin&) const = default;
};

using Origins = SmallVector<Origin, 4>;

class AggregateSimplifier : Simplifier {
public:
    AggregateSimplifier(Builder& builder, Operation& operation) : Simplifier(builder, operation) {}

    Value run() {
        switch (op_) {
            case Op::Construct: return construct();
            case Op::Extract: return extract();
            case Op::Insert: return insert();
            case Op::ExtractLane: return extract_lane();
            default: return shuffle();
        }
    }

private:
    uint32_t lanes_of(Value value) const { return types_.lanes(type_of(value)); }
    bool is_vector(TypeId type) const { return types_[type].kind == TypeKind::Vector; }

    /// A lane, counted through scalars and vectors laid end to end.
    Origin lane_among(List<Value> parts, uint32_t lane) const {
        size_t index = 0;
        while (lane >= lanes_of(parts[index])) lane -= lanes_of(parts[index++]);
        return {parts[index], lanes_of(parts[index]) == 1 ? Origin::kWhole : lane};
    }

    Origin trace(Origin at) const {
        for (uint32_t step = 0; step < kLongestChain && !at.is_whole(); ++step) {
            if (at.source.constant()) return {module_.member(at.source.constant(), at.member)};
            const Inst& inst = body_[at.source.inst()];
            const List<Value> operands = body_.operands(inst);
            if (inst.op == Op::Construct) {
                at = is_vector(inst.type) ? lane_among(operands, at.member) : Origin{operands[at.member]};
            } else if (inst.op == Op::Insert) {
                at = inst.immediate == at.member ? Origin{operands[1]} : Origin{operands[0], at.member};
            } else if (inst.op == Op::Shuffle) {
                at = lane_among(operands, shuffle_lane(inst.immediate, at.member));
            } else {
                break;
            }
        }
        return at;
    }

    Origin origin_of(Value value) const {
        const Match extracted = match(value, Op::Extract);
        return extracted ? Origin{extracted[0], extracted.immediate} : Origin{value};
    }

    Value extract() {
        const Origin origin = trace({operands_[0], operation_.immediate});
        if (origin.is_whole()) return origin.source;
        operands_[0] = origin.source;
        operation_.immediate = origin.member;
        return {};
    }

    Value extract_lane() const {
        const std::optional<uint64_t> lane = module_.known_bits(operands_[1]);
        if (!lane || *lane >= lanes_of(operands_[0])) return {};
        return builder_.extract(operands_[0], static_cast<uint32_t>(*lane));
    }

    Value insert() {
        const uint32_t member = operation_.immediate;
        if (const Match earlier = match(operands_[0], Op::Insert); earlier && earlier.immediate == member) {
            operands_[0] = earlier[0];
        }
        const Value aggregate = operands_[0];
        if (trace({aggregate, member}) == origin_of(operands_[1])) return aggregate;

        const uint32_t count = types_.member_count(type_);
        const bool lists_members = op_of(aggregate) == Op::Construct && body_[aggregate.inst()].operand_count == count;
        if (count > kMostRebuiltMembers || types_[type_].spec_length) return {};
        if (!lists_members && !aggregate.constant() && op_of(aggregate) != Op::Insert) return {};
        Values members;
        for (uint32_t index = 0; index < count; ++index) {
            const Origin origin = index == member ? Origin{operands_[1]} : trace({aggregate, index});
            if (!origin.is_whole()) return {};
            members.push_back(origin.source);
        }
        return builder_.emit(Op::Construct, type_, members);
    }

    Value construct() {
        if (type_of(operands_[0]) == type_) return operands_[0];
        if (std::all_of(operands_.begin(), operands_.end(), [&](Value value) { return is_fixed(value); })) {
            return constant_aggregate();
        }
        if (!is_vector(type_)) {
            const Value whole = taken_apart_at(0);
            return whole && type_of(whole) == type_ ? whole : Value();
        }
        if (const Value shuffled = construct_as_shuffle()) return shuffled;
        rejoin_vectors();
        return {};
    }

    Value constant_aggregate() const {
        SmallVector<ConstantId> parts;
        for (uint32_t index = 0; index < types_.member_count(type_); ++index) {
            const Value part = is_vector(type_) ? trace(lane_among(operands_, index)).source : operands_[index];
            parts.push_back(part.constant());
        }
        return module_.composite(type_, parts);
    }

    /// The aggregate whose members, all and in order, are the operands from `first` on.
    Value taken_apart_at(size_t first) const {
        const Origin origin = origin_of(operands_[first]);
        if (origin.member != 0) return {};
        const uint32_t count = types_.member_count(type_of(origin.source));
        if (first + count > operands_.size()) return {};
        for (uint32_t index = 1; index < count; ++index) {
            if (origin_of(operands_[first + index]) != Origin{origin.source, index}) return {};
        }
        return origin.source;
    }

    /// `vec4(p.x, p.y, p.z, w)` is `vec4(p, w)`.
    void rejoin_vectors() {
        size_t kept = 0;
        for (size_t index = 0; index < operands_.size();) {
            const Value whole = taken_apart_at(index);
            const bool is_joined = whole && is_vector(type_of(whole));
            operands_[kept++] = is_joined ? whole : operands_[index];
            index += is_joined ? lanes_of(whole) : 1;
        }
        operands_.resize(kept);
    }

    Value construct_as_shuffle() const {
        if (operands_.size() == 2 && lanes_of(operands_[0]) > 1 && lanes_of(operands_[1]) > 1) return {};
        Origins origins;
        for (uint32_t lane = 0; lane < types_.lanes(type_); ++lane) {
            const Origin part = lane_among(operands_, lane);
            origins.push_back(part.is_whole() ? origin_of(part.source) : part);
        }
        Operation shuffle;
        return as_shuffle(origins, shuffle) ? builder_.emit(Op::Shuffle, type_, shuffle.operands, shuffle.immediate)
                                            : Value();
    }

    /// Fills in `shuffle` if the lanes come from one or two vectors. The first lane's vector comes first.
    bool as_shuffle(const Origins& origins, Operation& shuffle) const {
        const Value first = origins[0].source;
        Value second = first;
        uint32_t lanes = 0;
        for (uint32_t lane = 0; lane < origins.size(); ++lane) {
            const Origin origin = origins[lane];
            if (origin.is_whole() || !is_vector(type_of(origin.source))) return false;
            if (second == first) second = origin.source;
            if (origin.source != first && origin.source != second) return false;
            lanes |= shuffle_bits(lane, origin.member + (origin.source == first ? 0 : lanes_of(first)));
        }
        shuffle.operands = {first, second};
        shuffle.immediate = lanes;
        return true;
    }

    Value shuffle() {
        Origins direct;
        Origins traced;
        Values scalars;
        for (uint32_t lane = 0; lane < types_.lanes(type_); ++lane) {
            direct.push_back(lane_among(operands_, shuffle_lane(operation_.immediate, lane)));
            traced.push_back(trace(direct.back()));
            if (traced.back().is_whole()) scalars.push_back(traced.back().source);
        }
        if (direct.size() == 1) return builder_.extract(direct[0].source, direct[0].member);
        if (scalars.size() == traced.size()) return builder_.emit(Op::Construct, type_, scalars);
        if (!as_shuffle(traced, operation_)) as_shuffle(direct, operation_);

        constexpr uint32_t kInOrder = 0x3210;
        const uint32_t identity = kInOrder & (shuffle_bits(types_.lanes(type_), 1) - 1);
        return type_of(operands_[0]) == type_ && operation_.immediate == identity ? operands_[0] : Value();
    }
};

}  // namespace

Value simplify_aggregate(Builder& builder, Operation& operation) {
    return AggregateSimplifier(builder, operation).run();
}

}  // namespace umber::ir
