// The rewrites that the builder applies to every instruction. Each holds for all operands: none reassociates floats or
// assumes away NaN, infinity or signed zero. Each takes constant time, apart from reading the operands.
#pragma once

#include "ir/builder.h"

namespace umber::ir {

/// An instruction that is about to be made.
struct Operation {
    Op op = Op::Nop;
    TypeId type;
    Values operands;
    uint32_t immediate = 0;
};

/// False if no rule can apply. Those for memory, calls and the GPU's state all need a constant, but for a load's.
inline bool may_simplify(Op op, List<Value> operands) {
    if (op == Op::Load || (op >= Op::Construct && has(op, kPure) && !has(op, kGpuState))) return true;
    for (const Value operand : operands) {
        if (operand.constant()) return true;
    }
    return false;
}

/// The value that makes `operation` needless, which is none if it has no result. Otherwise nothing, and `operation` is
/// left in its canonical form. May make simpler instructions through `builder`.
std::optional<Value> simplify(Builder& builder, Operation& operation);

}  // namespace umber::ir
