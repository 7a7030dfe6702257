#include "passes/analysis/speculation_cost.h"

#include "passes/analysis/control_flow.h"

namespace umber::passes {

using namespace ir;

uint32_t speculation_cost(const Module& module, const Inst& inst) {
    const Type& type = module.types[inst.type];
    if (!type.is_scalar_or_vector()) return kTooCostly;
    switch (inst.op) {
        case Op::Extract:
        case Op::Insert:
        case Op::Construct:
        case Op::Shuffle:
        case Op::Bitcast: return 0;
        case Op::Select:
        case Op::Convert:
        case Op::Add:
        case Op::Subtract:
        case Op::Multiply:
        case Op::Scale:
        case Op::MulAdd:
        case Op::Negate:
        case Op::And:
        case Op::Or:
        case Op::Xor:
        case Op::Not:
        case Op::ShiftLeft:
        case Op::ShiftRight:
        case Op::Abs:
        case Op::Min:
        case Op::Max:
        case Op::Clamp:
        case Op::Floor:
        case Op::Any:
        case Op::All: return 1;
        case Op::Dot:
        case Op::Mix: return 2;
        default: break;
    }
    const OpShape shape = info(inst.op).shape;
    return shape == OpShape::Comparison || shape == OpShape::Predicate ? 1 : kTooCostly;
}

InstId skip_cheap_code(const Module& module, const Body& body, InstId first) {
    for (uint32_t cost = 0;; first = first_inside(body, first)) {
        cost += speculation_cost(module, body[first]);
        if (cost > kBranchCost) return first;
    }
}

}  // namespace umber::passes
