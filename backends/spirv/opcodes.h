// The opcode columns of `ir/ops.def`.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <array>

#include "backends/spirv/queries.h"
#include "backends/spirv/words.h"
#include "ir/op.h"

namespace umber::spirv {

struct Opcode {
    enum class Set : uint8_t { None, Core, Glsl };

    Set set = Set::None;
    uint16_t number = 0;

    static constexpr Opcode of(spv::Op op) { return {Set::Core, static_cast<uint16_t>(op)}; }
    spv::Op core() const { return static_cast<spv::Op>(number); }
};

inline constexpr std::array<Opcode, 4> kOpcodes[] = {
#define CORE(name) \
    Opcode { Opcode::Set::Core, spv::Op##name }
#define GLSL(name) \
    Opcode { Opcode::Set::Glsl, GLSLstd450##name }
#define HAND Opcode()
#define NONE Opcode()
#define UMBER_OP(Name, text, shape, flags, ...) {__VA_ARGS__},
#include "ir/ops.def"
#undef CORE
#undef GLSL
#undef HAND
#undef NONE
};

/// The one instruction that does `op` on operands of `type`, if there is one.
inline Opcode opcode(ir::Op op, Numeric type) {
    const size_t column = type.is_float() ? 0 : type.is_signed() ? 1 : type.is_bool() ? 3 : 2;
    return kOpcodes[static_cast<size_t>(op)][column];
}

/// The twin of an instruction that passes over a NaN operand, which need not.
inline Opcode ignoring_nan(Opcode opcode) {
    if (opcode.set != Opcode::Set::Glsl) return opcode;
    switch (opcode.number) {
        case GLSLstd450NMin: return {opcode.set, GLSLstd450FMin};
        case GLSLstd450NMax: return {opcode.set, GLSLstd450FMax};
        case GLSLstd450NClamp: return {opcode.set, GLSLstd450FClamp};
        default: return opcode;
    }
}

inline spv::Op shift_opcode(ir::Op op, Numeric type) {
    if (op == ir::Op::ShiftLeft) return spv::OpShiftLeftLogical;
    return type.is_signed() ? spv::OpShiftRightArithmetic : spv::OpShiftRightLogical;
}

}  // namespace umber::spirv
