#include "passes/analysis/effects.h"

#include <algorithm>

namespace umber::passes {

using namespace ir;

void Effects::analyze(FunctionId function) {
    const Body& body = module_.functions[function].body;
    const auto is_effect = [&](const Inst& inst) {
        if (inst.op == Op::Call) return has_effects(inst.callee());
        if (inst.op != Op::Store) return has(inst.op, kEffect);
        const InstId root = body.root_of(body.operands(inst)[0]).inst();
        return !root || body[root].op != Op::Variable;
    };
    const auto is_return = [](const Inst& inst) { return inst.op == Op::Return; };
    is_effect_free_[function.index] = std::none_of(body.insts.begin(), body.insts.end(), is_effect) &&
                                      std::any_of(body.insts.begin(), body.insts.end(), is_return);
}

bool is_repeatable(const Module& module, const Body& body, InstId id) {
    if (body[id].op != Op::Load) return has(body[id].op, kPure);
    const GlobalId global = body.root_of(body.operands(id)[0]).global();
    // Each hit that an intersection shader reports may shorten the ray, and the language gives its length on entry. So
    // an
    // earlier load may stand in for a later one, as the builder lets it, but none may be made again or put off.
    return global && module.globals[global].is_immutable() && module.globals[global].builtin != Builtin::RayTMax;
}

}  // namespace umber::passes
