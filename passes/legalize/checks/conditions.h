// When a division or a texel access faults. The pass that reports a fault and the one that defines its outcome both
// ask here, so they agree, and the builder merges their tests.
#pragma once

#include "ir/builder.h"

namespace umber::passes {

bool is_integer_division(const ir::Module& module, const ir::Inst& inst);
bool is_texel_access(ir::Op op);

/// These two give a bool for each lane.
ir::Value is_zero_divisor(ir::Builder& builder, ir::Value divisor);
/// Whether this is `MIN / -1`.
ir::Value overflows_division(ir::Builder& builder, ir::Value dividend, ir::Value divisor);

struct TexelBounds {
    ir::Value level;      ///< For a texture, the level that was asked for if it exists, and else 0.
    ir::Value has_level;  ///< A bool.
    ir::Value size;       ///< Of `level`, with as many lanes as the coordinate.
    ir::Value is_inside;  ///< Whether the coordinate lies within `size`.
};

TexelBounds texel_bounds(ir::Builder& builder, ir::Op op, List<ir::Value> operands);

/// How many elements, columns or lanes `pointer` leads to.
ir::Value length_behind(ir::Builder& builder, ir::Value pointer);

}  // namespace umber::passes
