#include "ir/function.h"

namespace umber::ir {

IdRange<InstId> Body::results(InstId opener) const {
    const uint32_t first = insts[opener].end().index + 1;
    uint32_t last = first;
    while (last < insts.size() && insts[InstId(last)].op == Op::Result) ++last;
    return {first, last};
}

Value Body::root_of(Value pointer) const {
    while (const InstId id = pointer.inst()) {
        const Inst& inst = insts[id];
        if (!is_pointer_step(inst.op)) break;
        pointer = operand_pool[inst.first_operand];
    }
    return pointer;
}

}  // namespace umber::ir
