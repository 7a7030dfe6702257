// What the editor needs to know about ops, beyond their table.
#pragma once

#include "ir/op.h"

namespace umber::editor {

/// Whether the immediate is a field, a member, a shuffle's lanes or a function.
constexpr bool has_plain_immediate(ir::Op op) {
    using enum ir::Op;
    return op == FieldPointer || op == Extract || op == Insert || op == Shuffle || op == Call;
}

/// Whether the immediate is an opener.
constexpr bool names_construct(ir::Op op) {
    return ir::has(op, ir::kArm) || op == ir::Op::End || op == ir::Op::Break || op == ir::Op::Continue;
}

/// Whether it receives a value at the start of a function or a loop, or at the end of a construct.
constexpr bool is_receiver(ir::Op op) { return op == ir::Op::Param || op == ir::Op::Carried || op == ir::Op::Result; }

constexpr bool is_structure(ir::Op op) { return op < ir::Op::Call; }

/// The others have an immediate that a pass cannot give, or a stage of the compiler has removed them for good.
constexpr bool can_insert(ir::Op op) {
    using enum ir::Op;
    return !is_structure(op) && !ir::has(op, ir::kCheck) && op != Aliased && op != Unsize && op != Descriptors &&
           op != ImageAtomic && (op < Spirv || op > TargetsSpirv);
}

}  // namespace umber::editor
