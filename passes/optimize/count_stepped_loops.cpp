#include "passes/optimize/count_stepped_loops.h"

#include <algorithm>
#include <optional>

#include "ir/rewriter.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

using namespace ir;

namespace {

struct SteppedLoop {
    InstId loop;
    InstId index;  ///< The `Carried`.
    InstId test;
    Value end;
    Value step;
    // In the copy.
    Value next_index = {};
    Value next_rounds = {};

    uint32_t slot() const { return index.index - loop.index - 1; }
};

class SteppedLoopFinder {
public:
    SteppedLoopFinder(const Module& module, const Body& body) : module_(module), body_(body) {}

    /// The loop whose index advances by `advance`, which is a `min`.
    std::optional<SteppedLoop> find(InstId advance) const {
        const List<Value> operands = body_.operands(advance);
        const bool has_rest_first = is(operands[0], Op::Subtract);
        const Value rest = operands[has_rest_first ? 0 : 1], step = operands[has_rest_first ? 1 : 0];
        if (body_[advance].type != TypeTable::kU32 || !is(rest, Op::Subtract) || !is_positive(step))
            return std::nullopt;
        const Value end = body_.operands(rest.inst())[0], index = body_.operands(rest.inst())[1];
        if (!is(index, Op::Carried)) return std::nullopt;

        InstId loop = index.inst();
        while (body_[loop].op != Op::Loop) --loop.index;
        const auto is_invariant = [&](Value value) {
            return value.inst() ? value.inst() < loop : !module_.is_undefined(value);
        };
        const SteppedLoop found{loop, index.inst(), first_inside(body_, loop), end, step};
        if (!is_invariant(end) || !is_invariant(step) || !ends_at_test(found) || !always_advances(found, advance))
            return std::nullopt;
        return found;
    }

private:
    bool is(Value value, Op op) const { return value.inst() && body_[value.inst()].op == op; }
    bool is_positive(Value step) const {
        const auto is_above_zero = [&](Value value) { return module_.known_bits(value).value_or(0) != 0; };
        return is(step, Op::Max) ? std::ranges::any_of(body_.operands(step.inst()), is_above_zero)
                                 : is_above_zero(step);
    }

    /// Whether each round starts by leaving unless `index < end`. The index that fails will differ, so it must be
    /// unused.
    bool ends_at_test(const SteppedLoop& stepped) const {
        const Op op = body_[stepped.test].op;
        if (op != Op::Less && op != Op::GreaterEqual) return false;
        const List<Value> compared = body_.operands(stepped.test);
        if (compared[0] != Value(stepped.index) || compared[1] != stepped.end) return false;
        const InstId guard = first_inside(body_, stepped.test);
        if (body_[guard].op != Op::If || body_.operands(guard)[0] != Value(stepped.test)) return false;

        const InstId arm = op == Op::Less ? body_[guard].next_arm : guard;
        for (const InstId id : IdRange<InstId>(arm.index + 1, body_[arm].next_arm.index)) {
            const Inst& inst = body_[id];
            const bool stays = (inst.op == Op::Break && inst.construct() == guard) ||
                               (inst.op == Op::Continue && inst.construct() == stepped.loop);
            if (stays || std::ranges::count(body_.operands(inst), Value(stepped.index)) != 0) return false;
        }
        return true;
    }

    bool always_advances(const SteppedLoop& stepped, Value advance) const {
        for (const InstId id : IdRange<InstId>(stepped.loop.index, body_[stepped.loop].end().index)) {
            if (body_[id].op != Op::Continue || body_[id].construct() != stepped.loop) continue;
            const Value next = body_.operands(id)[stepped.slot()];
            if (!is(next, Op::Add)) return false;
            const List<Value> terms = body_.operands(next.inst());
            if (std::ranges::count(terms, advance) != 1 || std::ranges::count(terms, Value(stepped.index)) != 1)
                return false;
        }
        return true;
    }

    const Module& module_;
    const Body& body_;
};

class LoopCounter {
public:
    LoopCounter(Module& module, const Body& body, WordMap<SteppedLoop>& loops)
        : module_(module), body_(body), loops_(loops), builder_(module), rewriter_(builder_, body) {}

    Body run() {
        for (InstId id = rewriter_.first(); id; id = rewriter_.next(id)) {
            const Inst& inst = body_[id];
            if (inst.op == Op::Loop && loops_.find(id.index) != nullptr) {
                id = begin_loop(loops_[id.index]);
            } else if (inst.op == Op::Continue && loops_.find(inst.construct().index) != nullptr) {
                repeat(loops_[inst.construct().index], rewriter_.map_operands(id));
            } else {
                rewriter_.copy(id);
            }
        }
        return builder_.finish();
    }

private:
    /// Gives the last instruction that it has dealt with.
    InstId begin_loop(SteppedLoop& stepped) {
        Values initial = rewriter_.map_operands(stepped.loop), carried;
        const Value start = initial[stepped.slot()], end = rewriter_.map(stepped.end),
                    step = rewriter_.map(stepped.step);
        const Value zero = module_.u32(0), one = module_.u32(1);
        const Value last_offset = builder_.binary(Op::Subtract, builder_.binary(Op::Subtract, end, start), one);
        const Value rounds = builder_.binary(Op::Add, builder_.binary(Op::Divide, last_offset, step), one);
        initial.push_back(builder_.select(builder_.binary(Op::Less, start, end), rounds, zero));

        rewriter_.set_label(stepped.loop, builder_.begin_loop(initial, carried));
        const Value* value = carried.begin();
        for (const InstId id : body_.carried(stepped.loop)) {
            builder_.suggest_name(*value, body_[id].name());
            rewriter_.replace(id, *value++);
        }
        builder_.set_flags(0);
        stepped.next_index = builder_.binary(Op::Add, carried[stepped.slot()], step);
        stepped.next_rounds = builder_.binary(Op::Subtract, carried.back(), one);
        const Op test = body_[stepped.test].op == Op::Less ? Op::NotEqual : Op::Equal;
        rewriter_.replace(stepped.test, builder_.binary(test, carried.back(), zero));
        return stepped.test;
    }

    void repeat(const SteppedLoop& stepped, Values next) {
        next[stepped.slot()] = stepped.next_index;
        next.push_back(stepped.next_rounds);
        builder_.continue_to(rewriter_.label(stepped.loop), next);
    }

    Module& module_;
    const Body& body_;
    WordMap<SteppedLoop>& loops_;
    Builder builder_;
    Rewriter rewriter_;
};

}  // namespace

bool count_stepped_loops(Module& module, Function& function) {
    const Body& body = function.body;
    WordMap<SteppedLoop> loops;
    for (const InstId id : body.insts.ids()) {
        if (body[id].op != Op::Min) continue;
        if (const std::optional<SteppedLoop> found = SteppedLoopFinder(module, body).find(id))
            loops[found->loop.index] = *found;
    }
    if (loops.size() == 0) return false;
    function.body = LoopCounter(module, body, loops).run();
    return true;
}

}  // namespace umber::passes
