#pragma once

#include "ir/module.h"

namespace umber::ir {

/// The result of an op for which `is_arithmetic` holds, if its operands are numbers known at compile time and every GPU
/// would agree on it; otherwise none. An undefined operand counts as zero.
ConstantId fold(Module& module, Op op, TypeId type, List<Value> operands);

/// The constant whose scalars, in order, are at `bits`. The type holds no pointer.
ConstantId constant_from_bits(Module& module, TypeId type, const uint64_t* bits);
/// The reverse. Zeros and undefined parts leave their places in `bits` as they are.
void write_bits(const Module& module, ConstantId constant, uint64_t* bits);

}  // namespace umber::ir
