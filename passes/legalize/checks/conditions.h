// When a division or a texel access faults. The pass that reports a fault and the one that defines its outcome both
// ask here, so they agree, and the builder merges their tests.
#pragma once

#include "ir/builder.h"
#include "ir/images.h"

namespace umber::passes {

bool is_integer_division(const ir::Module& module, const ir::Inst& inst);

/// These two give a bool for each lane.
ir::Value is_zero_divisor(ir::Builder& builder, ir::Value divisor);
/// Whether this is `MIN / -1`.
ir::Value overflows_division(ir::Builder& builder, ir::Value dividend, ir::Value divisor);

struct TexelBounds {
    /// Which operand is the level or the sample, or 0 if there is neither or it is sure to exist.
    uint8_t part = 0;
    ir::Value part_count;  ///< How many levels or samples there are.
    ir::Value has_part;    ///< A bool.
    ir::Value size;        ///< Of the level if it exists, and else of level 0, with as many lanes as the coordinate.
    ir::Value is_inside;   ///< Whether the coordinate lies within `size`.
};

/// For an op of which `ir::is_texel_access` holds.
TexelBounds texel_bounds(ir::Builder& builder, const ir::ImageOperands& at, List<ir::Value> operands);

/// How many elements, columns or lanes `pointer` leads to.
ir::Value length_behind(ir::Builder& builder, ir::Value pointer);

/// What a shader can tell about an address. Where buffers end, it cannot.
struct AddressBounds {
    ir::Value is_not_null;
    ir::Value is_aligned;
    uint32_t alignment = 1;
};
/// None unless the pointer starts from an `at_address`.
std::optional<AddressBounds> address_bounds(ir::Builder& builder, ir::Value pointer);

}  // namespace umber::passes
