#include "passes/optimize/hoist_invariants.h"

#include <algorithm>

#include "ir/fold/fold.h"
#include "passes/analysis/early_execution.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/loop_invariants.h"
#include "passes/analysis/memory_areas.h"
#include "passes/analysis/speculation_cost.h"
#include "passes/optimize/code_motion.h"

namespace umber::passes {

using namespace ir;

namespace {

/// A longer loop is taken to write whatever it can.
constexpr uint32_t kLongestLoopSearched = 256;

class Hoister {
public:
    Hoister(Module& module, Body& body, const ControlFlow& flow)
        : module_(module), body_(body), flow_(flow), motion_(body) {}

    bool run() {
        InstId searched(0);
        for (const InstId loop : flow_.constructs()) {
            if (body_[loop].op != Op::Loop || loop < searched) continue;
            searched = body_[loop].end();
            for (const InstId id : IdRange<InstId>(loop.index, searched.index)) {
                if (body_[id].op == Op::ElementPointer) hoist_index(id);
                if (body_[id].op > Op::Variable) hoist(id);
            }
        }
        if (saves_work_) motion_.apply();
        return saves_work_;
    }

private:
    void hoist(InstId id) {
        for (InstId loop = flow_.region(id); loop && body_[loop].op == Op::Loop; loop = flow_.region(loop)) {
            if (!is_invariant(id, loop) || !can_leave(id, loop)) return;
            motion_.move(id, loop);
            saves_work_ |= !is_pointer_step(body_[id].op) && speculation_cost(module_, body_[id]) != 0;
        }
    }

    /// From any depth of branches, if that saves enough.
    void hoist_index(InstId pointer) {
        constexpr size_t kLeastWork = 4;
        const InstId index = body_.operands(pointer)[1].inst();
        const InstId loop = index ? loop_around(body_, flow_, index) : InstId();
        SmallVector<InstId> work;
        if (!loop || motion_.home(index) <= loop || !is_cheap_invariant(module_, body_, loop, index, work) ||
            work.size() < kLeastWork)
            return;
        for (const InstId id : work) {
            if (motion_.home(id) > loop) motion_.move(id, loop);
        }
        saves_work_ = true;
    }

    bool is_invariant(InstId id, InstId loop) const {
        return std::ranges::all_of(
            body_.operands(id), [&](Value operand) { return !operand.inst() || motion_.home(operand.inst()) <= loop; });
    }

    bool can_leave(InstId id, InstId loop) {
        const Inst& inst = body_[id];
        if (!can_be_held(module_, inst.type)) return false;
        if (is_harmless(module_, body_, id)) return true;
        if (has(inst.op, kConvergent) || has(inst.op, kMayFault)) return false;
        const bool is_same_each_round =
            is_repeatable(module_, body_, id) || (inst.op == Op::Load && !may_change(body_.operands(inst)[0], loop));
        return is_same_each_round && first_round_reaches(loop, motion_.home(id));
    }

    bool may_change(Value pointer, InstId loop) const {
        const InstId end = body_[loop].end();
        if (end.index - loop.index > kLongestLoopSearched || is_coherent(module_, body_, pointer)) return true;
        for (const InstId id : IdRange<InstId>(loop.index, end.index)) {
            if (!has(body_[id].op, kEffect)) continue;
            if (body_[id].op != Op::Store || may_overlap(module_, body_, pointer, body_.operands(id)[0])) return true;
        }
        return false;
    }

    bool first_round_reaches(InstId loop, InstId position) {
        const InstId first = first_inside(body_, loop);
        InstId test = first;
        while (test < position && body_[test].op >= Op::Call && has(body_[test].op, kPure)) ++test.index;
        const bool passes_test = test < position && body_[test].op == Op::If && passes_at_first(loop, test);
        return always_reaches(body_, passes_test ? first_after(body_, test) : first, position);
    }

    /// Whether the constants that the loop starts with choose an empty arm of `test`.
    bool passes_at_first(InstId loop, InstId test) {
        const InstId condition = body_.operands(test)[0].inst();
        if (!condition || info(body_[condition].op).shape != OpShape::Comparison) return false;
        SmallVector<Value> operands(body_.operands(condition));
        for (Value& operand : operands) {
            const InstId id = operand.inst();
            if (id && id > loop && body_[id].op == Op::Carried) operand = body_.operands(loop)[flow_.position(id)];
            if (!module_.known_bits(operand)) return false;
        }
        const ConstantId outcome = fold(module_, body_[condition].op, TypeTable::kBool, operands);
        if (!outcome) return false;
        const Inst& first = body_[first_inside(body_, module_.known_bits(outcome) == 1 ? test : body_[test].next_arm)];
        return first.op == Op::Break && first.construct() == test;
    }

    Module& module_;
    const Body& body_;
    const ControlFlow& flow_;
    CodeMotion motion_;
    bool saves_work_ = false;  ///< Pointers and lanes cost nothing, so they move only along with something else.
};

}  // namespace

bool hoist_invariants(Module& module, Function& function, const ControlFlow& flow) {
    return Hoister(module, function.body, flow).run();
}

}  // namespace umber::passes
