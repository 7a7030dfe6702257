#include "passes/optimize/propagate_constants.h"

#include <algorithm>

#include "passes/analysis/loop_rehearsal.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Rehearsing stops once it has covered the body this often, so that deep loops take linear time.
constexpr size_t kMostRehearsalsOfBody = 16;

/// Whether `passed` is plainly something other than `initial`, as the next value of a counter or a sum is.
bool is_plainly_new(const Module& module, const Body& body, Value passed, ConstantId initial, InstId loop) {
    if (!passed.inst()) return passed != Value(initial);
    if (passed.inst() < loop) return true;
    const Inst& inst = body[passed.inst()];
    if (is_merge_op(inst.op) || inst.op == Op::Select) return false;
    if (!has(inst.op, kPure) || module.types[module.types.scalar_of(inst.type)].kind == TypeKind::Float) return true;
    return (inst.op == Op::Add || inst.op == Op::Subtract) && body.operands(inst)[1].constant();
}

bool has_constant(const LoopRehearsal::Carried& values) {
    return std::ranges::any_of(values, [](ConstantId value) { return static_cast<bool>(value); });
}

/// Drops the assumptions that a round does not bear out. Returns whether there was one.
bool drop_refuted(LoopRehearsal::Carried& assumed, const LoopRehearsal::Round& round) {
    bool has_dropped = false;
    for (size_t index = 0; index < assumed.size(); ++index) {
        if (!assumed[index] || assumed[index] == round.next[index]) continue;
        assumed[index] = {};
        has_dropped = true;
    }
    return has_dropped;
}

}  // namespace

bool propagate_constants(Module& module, Function& function, const ControlFlow& flow) {
    const Body& body = function.body;
    LoopRehearsal rehearsal(module, body);
    Substitution substitution(function.body);
    size_t budget = kMostRehearsalsOfBody * body.insts.size();
    for (const InstId loop : flow.constructs()) {
        if (body[loop].op != Op::Loop || flow.exits_to(loop).empty()) continue;
        LoopRehearsal::Carried assumed = rehearsal.initial_values(loop);
        // An earlier `continue` may lie in a branch that is never taken.
        const List<Value> passed = body.operands(flow.exits_to(loop).back());
        for (size_t index = 0; index < assumed.size(); ++index) {
            if (assumed[index] && is_plainly_new(module, body, passed[index], assumed[index], loop))
                assumed[index] = {};
        }

        const size_t length = body[loop].end().index - loop.index;
        for (; has_constant(assumed) && budget >= length; budget -= length) {
            if (drop_refuted(assumed, rehearsal.run(loop, assumed))) continue;
            for (const InstId carried : body.carried(loop)) {
                if (const ConstantId value = assumed[carried.index - loop.index - 1])
                    substitution.replace(carried, value);
            }
            assumed.clear();
        }
    }
    return substitution.apply();
}

}  // namespace umber::passes
