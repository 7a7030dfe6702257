// Decodes the ops on cooperative matrices.
#include "backends/interpreter/decoder.h"

namespace umber::interpreter {

MatrixForm Decoder::form_of(ir::TypeId type) const {
    const ir::Type& matrix = module_.types[type];
    if (matrix.kind != ir::TypeKind::CooperativeMatrix) return {ir::shape_of(module_.types, type), 1, 1, 1};
    const uint32_t rows = matrix.cooperative.rows, columns = matrix.cooperative.columns;
    return {ir::shape_of(module_.types, matrix.element), rows, columns,
            (rows * columns + options_.subgroup_size - 1) / options_.subgroup_size};
}

void Decoder::cooperative_matrix(ir::InstId id) {
    const ir::Inst& inst = body_[id];
    const List<ir::Value> operands = body_.operands(inst);
    if (inst.op == ir::Op::CoopLength) {
        places_[id].cell = statics_.number(form_of(type_of(operands[0])).share);
        return;
    }
    MatrixStep details{.is_switched = inst.immediate != 0};
    if (inst.op != ir::Op::CoopLoad && inst.op != ir::Op::CoopStore) {
        details.result = form_of(inst.type);
        details.first = form_of(type_of(operands[0]));
        details.second = form_of(type_of(operands[operands.size() > 1 ? 1 : 0]));
        add_operation(Action::Matrix, id, operands).matrix = size32(program_.matrix_steps);
        return program_.matrix_steps.push_back(details);
    }

    places_[id].cell = allocate(size_of(id));
    const Pointer pointer = pointer_of(operands[0]);
    if (pointer.kind != Pointer::Kind::Memory) return;
    const bool is_store = inst.op == ir::Op::CoopStore;
    const ir::TypeId word = target_of(operands[0]);
    details.result = form_of(is_store ? type_of(operands[2]) : inst.type);
    details.first = form_of(word);
    details.is_in_cells = pointer.layout == ir::Layout::None;
    details.scratch = allocate(1 + layout_.cells(word));
    add_access({.action = Action::Matrix,
                .op = inst.op,
                .b = is_store ? cell_of(operands[2]) : places_[id].cell,
                .c = cell_of(operands[1])},
               operands[0])
        .matrix = size32(program_.matrix_steps);
    program_.matrix_steps.push_back(details);
}

}  // namespace umber::interpreter
