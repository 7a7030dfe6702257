#include "passes/analysis/early_execution.h"

namespace umber::passes {

using namespace ir;

bool can_be_held(const Module& module, TypeId type) {
    const TypeKind kind = module.types[type].kind;
    return (kind > TypeKind::Bool && kind <= TypeKind::Matrix) || kind == TypeKind::Pointer;
}

bool is_harmless(const Module& module, const Body& body, InstId id) {
    const Inst& inst = body[id];
    if (!has(inst.op, kPure) || has(inst.op, kGpuState)) return false;
    if (has(inst.op, kMayFault)) return module.types[module.types.scalar_of(inst.type)].kind == TypeKind::Float;
    if (inst.op != Op::ElementPointer) return inst.op != Op::ExtractLane && inst.op != Op::ToIntUnchecked;
    const Type& array = module.types[module.types[module.type_of(body, body.operands(inst)[0])].element];
    return !array.spec_length && module.known_bits(body.operands(inst)[1]).value_or(UINT64_MAX) < array.count;
}

bool always_reaches(const Body& body, InstId first, InstId last) {
    constexpr uint32_t kFarthest = 256;
    if (last.index - first.index > kFarthest) return false;
    for (const InstId id : IdRange<InstId>(first.index, last.index)) {
        const Op op = body[id].op;
        if (op == Op::Break || op == Op::Continue) {
            if (body[id].construct() < first) return false;
        } else if (has(op, kTerminator) || (has(op, kEffect) && op != Op::Store)) {
            // A call, or the report of a hit, may end the invocation.
            return false;
        }
    }
    return true;
}

}  // namespace umber::passes
