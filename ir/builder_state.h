// What builder.cpp, builder_regions.cpp and rewriter.cpp share.
#pragma once

#include <algorithm>
#include <bit>

#include "ir/builder.h"
#include "ir/value_table.h"

namespace umber::ir {

/// An open construct. A `Label` is its place in the stack.
struct Builder::Frame {
    Op op = Op::Block;  ///< As the caller opened it. The opener itself may be a `Block` instead.
    InstId opener;      ///< None if the construct is unreachable.
    InstId last_arm;    ///< The opener, or the latest `Else` or `Case`.
    /// The breaks form a list from the last to the first, through their `next_arm`, until the construct ends.
    InstId last_break;
    uint32_t break_count = 0;
    uint32_t arm_count = 0;
    std::optional<uint64_t> known_selector;  ///< Of a constant `if` or `switch`.
    bool has_taken_arm = false;              ///< Whether the arm for `known_selector` has begun.
    bool has_last_arm = false;               ///< Whether the `else` or the default has begun.
    bool is_continued = false;
};

struct Builder::State {
    SmallVector<Frame, 8> frames;
    ValueTable values;
    uint32_t simplification_depth = 0;
};

/// The flags that an instruction of `op` can take from the builder.
constexpr uint16_t allowed_flags(Op op) {
    if (op < Op::Call) return op == Op::Loop ? kUnroll : 0;
    return kPrecise | (op == Op::Load ? kSettled : 0) | (op == Op::Variable ? kKept : 0);
}

/// The operands are in the pool already.
inline InstId Builder::append(const Inst& inst) {
    body_.spans.push(span_);
    return body_.insts.push(inst);
}

/// For what is never simplified or reused.
[[gnu::always_inline]] inline InstId Builder::append(Op op, TypeId type, List<Value> operands, uint32_t immediate) {
    const uint32_t first_operand = body_.operand_pool.size();
    body_.operand_pool.append(operands);
    return append({.op = op,
                   .flags = static_cast<uint16_t>(kSimplified | (flags_ & allowed_flags(op))),
                   .type = type,
                   .first_operand = first_operand,
                   .operand_count = size32(operands),
                   .immediate = immediate});
}

/// The operands are the last in the pool, and leave it again if an equal instruction is in scope.
inline InstId Builder::append_or_reuse(const Inst& operation) {
    const List<Value> operands = body_.operands(operation);
    if (operation.op == Op::Load) {
        const GlobalId global = body_.root_of(operands[0]).global();
        if (!global || !module_.globals[global].is_immutable()) return append(operation);
    } else if (!has(operation.op, kPure)) {
        return append(operation);
    }

    constexpr uint32_t kMultiplier = 0x9e3779b1;
    uint32_t hash = (operation.immediate << 10 ^ static_cast<uint32_t>(operation.op)) * kMultiplier;
    for (const Value operand : operands) hash = (std::rotl(hash, 15) ^ operand.bits()) * kMultiplier;
    const InstId next(body_.insts.size());
    const InstId found = state_->values.find_or_add(hash, next, [&](InstId candidate) {
        const Inst& inst = body_[candidate];
        return inst.op == operation.op && inst.type == operation.type && inst.immediate == operation.immediate &&
               std::ranges::equal(operands, body_.operands(inst));
    });
    if (found == next) return append(operation);
    body_.operand_pool.truncate(operation.first_operand);
    // A precise result also serves a user that would have taken a loose one.
    body_.insts[found].flags |= static_cast<uint16_t>(operation.flags & kPrecise);
    return found;
}

}  // namespace umber::ir
