// What simplify.cpp, simplify_arithmetic.cpp and simplify_aggregates.cpp share.
#pragma once

#include <algorithm>
#include <array>

#include "ir/fold/simplify.h"

namespace umber::ir {

/// A copy of an earlier instruction, which stays valid while the body grows.
struct Match {
    bool is_found = false;
    std::array<Value, 3> operands;
    uint32_t immediate = 0;

    explicit operator bool() const { return is_found; }
    Value operator[](size_t index) const { return operands[index]; }
};

/// Each rule gives the replacement, or none if it does not apply.
class Simplifier {
protected:
    Simplifier(Builder& builder, Operation& operation)
        : builder_(builder),
          module_(builder.module()),
          types_(module_.types),
          body_(builder.body()),
          operation_(operation),
          operands_(operation.operands),
          op_(operation.op),
          type_(operation.type) {}

    TypeId type_of(Value value) const { return builder_.type_of(value); }
    const Type& scalar_of(Value value) const { return types_[types_.scalar_of(type_of(value))]; }
    Op op_of(Value value) const { return value.inst() ? body_[value.inst()].op : Op::Nop; }
    /// Whether `value` is a constant that specialization cannot change.
    bool is_fixed(Value value) const {
        return value.constant() && !module_.constants[value.constant()].is_specialized();
    }

    Match match(Value value, Op op) const {
        if (!value.inst() || body_[value.inst()].op != op) return {};
        const List<Value> operands = body_.operands(value.inst());
        Match found{.is_found = true, .immediate = body_[value.inst()].immediate};
        std::copy_n(operands.begin(), std::min(operands.size(), found.operands.size()), found.operands.begin());
        return found;
    }

    /// The bits in every lane of a constant scalar or vector.
    std::optional<uint64_t> lane_bits(Value value) const {
        if (!value.constant()) return std::nullopt;
        const Constant& constant = module_.constants[value.constant()];
        if (constant.kind != ConstantKind::Composite) return module_.known_bits(value);
        const List<ConstantId> parts = constant.parts;
        const bool is_splat =
            std::all_of(parts.begin(), parts.end(), [&](ConstantId part) { return part == parts[0]; });
        return is_splat ? module_.known_bits(parts[0]) : std::nullopt;
    }

    /// A constant of the result's type with `bits` in every lane.
    Value filled(uint64_t bits) const { return module_.splat(type_, module_.scalar(types_.scalar_of(type_), bits)); }

    Builder& builder_;
    Module& module_;
    const TypeTable& types_;
    const Body& body_;
    Operation& operation_;
    Values& operands_;
    const Op op_;
    const TypeId type_;
};

/// For the ops from `Select` on.
Value simplify_arithmetic(Builder& builder, Operation& operation);
/// For `Construct`, `Extract`, `Insert`, `ExtractLane` and `Shuffle`.
Value simplify_aggregate(Builder& builder, Operation& operation);

}  // namespace umber::ir
