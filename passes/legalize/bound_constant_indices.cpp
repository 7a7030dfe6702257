#include "passes/legalize/bound_constant_indices.h"

#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

void bound_constant_indices(Module& module, Body& body) {
    for (const InstId id : body.insts.ids()) {
        const Op op = body[id].op;
        if (op != Op::ElementPointer && op != Op::ExtractLane) continue;
        const std::span<Value> operands = mutable_operands(body, id);
        const std::optional<uint64_t> index = module.known_bits(operands[1]);
        if (!index) continue;
        const Type& operand = module.types[module.type_of(body, operands[0])];
        const Type& indexed = op == Op::ElementPointer ? module.types[operand.element] : operand;
        const bool has_known_length = indexed.count != 0 && !indexed.spec_length;
        if (has_known_length && *index >= indexed.count) operands[1] = module.u32(indexed.count - 1);
    }
}

}  // namespace umber::passes
