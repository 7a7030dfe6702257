// A loop reads as `for` or `while` only if its first test does nothing but break. So what that `break` yields is put
// in place beforehand: a result shares the variable of the carried value that it ends as, or is set before the loop.
#include "passes/legalize/variables_for_merges.h"

#include <algorithm>

#include "passes/legalize/body_writer.h"

namespace umber::passes {

using namespace ir;

namespace {

class MergeLowering {
public:
    MergeLowering(Module& module, const Body& source) : module_(module), source_(source), nodes_(source.insts.size()) {}

    Body run() {
        for (const InstId id : source_.insts.ids()) {
            const Inst& inst = source_[id];
            if (inst.op == Op::Break && !nodes_[inst.construct()].first_break) {
                nodes_[inst.construct()].first_break = id;
            }
            if (inst.op == Op::Continue) note_steps(id);
        }
        for (const InstId id : source_.insts.ids()) {
            writer_.set_span(source_.spans[id]);
            rewrite(id);
        }
        return writer_.finish();
    }

private:
    struct Node {
        InstId copy;
        InstId variable;     ///< Holds a result or a carried value.
        InstId first_break;  ///< Of a construct.
        Value initial;       ///< What a result's variable holds until a `break` changes it.
        Value next;          ///< What each `continue` passes for a carried value.
        bool has_varying_next = false;
        bool is_shared = false;  ///< A carried value whose variable is a result's too.
        InstId step;             ///< A counter's next value, in the new body.
    };

    void note_steps(InstId exit) {
        const Value* passed = source_.operands(exit).data();
        for (const InstId carried : source_.carried(source_[exit].construct())) {
            Node& node = nodes_[carried];
            node.has_varying_next |= node.next && node.next != *passed;
            node.next = *passed++;
        }
    }

    static bool is_outside(Value value, InstId construct) { return !value.inst() || value.inst() < construct; }

    bool is_counter(InstId carried, InstId loop) const {
        const Node& node = nodes_[carried];
        if (node.is_shared || node.has_varying_next || !node.next.inst()) return false;
        const Inst& step = source_[node.next.inst()];
        if ((step.op != Op::Add && step.op != Op::Subtract) || !module_.types[step.type].is_integer()) return false;
        const List<Value> operands = source_.operands(step);
        return (operands[0] == Value(carried) && is_outside(operands[1], loop)) ||
               (operands[1] == Value(carried) && is_outside(operands[0], loop));
    }

    /// Each use of a variable loads it afresh.
    Value read(Value value) {
        if (!value.inst()) return value;
        const Node& node = nodes_[value.inst()];
        if (!node.variable) return node.copy;
        return writer_.append({.op = Op::Load, .type = source_[value.inst()].type}, Values{node.variable});
    }

    Values read_all(List<Value> values) {
        Values copies;
        for (const Value value : values) copies.push_back(read(value));
        return copies;
    }

    void store(InstId variable, Value value) { writer_.append({.op = Op::Store}, Values{variable, value}); }

    void declare(InstId merge) {
        const Inst& inst = source_[merge];
        nodes_[merge].variable = writer_.append(
            {.op = Op::Variable, .type = module_.types.pointer(inst.type), .immediate = inst.name().index});
    }

    void rewrite(InstId id) {
        const Inst& inst = source_[id];
        if (inst.op == Op::Nop || is_merge_op(inst.op)) return;
        if (inst.op == Op::Loop) return begin_loop(id);
        if (inst.op == Op::Break || inst.op == Op::Continue) return leave(id);
        if (has(inst.op, kOpener)) {
            for (const InstId result : source_.results(id)) declare(result);
        }
        nodes_[id].copy = writer_.append(inst, read_all(source_.operands(inst)));
    }

    void declare_results(InstId loop) {
        uint32_t slot = 0;
        for (const InstId result : source_.results(loop)) {
            const Value passed = source_.operands(nodes_[loop].first_break)[slot++];
            const InstId carried = passed.inst();
            const bool is_carried = !is_outside(passed, loop) && source_[carried].op == Op::Carried &&
                                    carried.index <= loop.index + source_[loop].operand_count;
            declare(result);
            if (is_carried && !nodes_[carried].is_shared) {
                nodes_[carried].is_shared = true;
                nodes_[carried].variable = nodes_[result].variable;
            } else if (is_outside(passed, loop) && !module_.is_undefined(passed)) {
                nodes_[result].initial = passed;
                store(nodes_[result].variable, read(passed));
            }
        }
    }

    void begin_loop(InstId loop) {
        declare_results(loop);
        InstId counter;
        Values initial;
        const Value* first = source_.operands(loop).data();
        for (const InstId carried : source_.carried(loop)) {
            // Even an undefined value is stored, which shows that the variable outlives a round.
            const Value value = read(*first++);
            if (!counter && !module_.is_undefined(value) && is_counter(carried, loop)) {
                counter = carried;
                initial.push_back(value);
                continue;
            }
            if (!nodes_[carried].variable) declare(carried);
            store(nodes_[carried].variable, value);
        }
        if (!counter) {
            nodes_[loop].copy = writer_.append(source_[loop]);
            return;
        }

        // The step is a copy that nothing else uses, so that the emitter can move it to the end of the round.
        const Inst& step = source_[nodes_[counter].next.inst()];
        const size_t side = source_.operands(step)[0] == Value(counter) ? 0 : 1;
        Values operands(2, read(source_.operands(step)[1 - side]));
        nodes_[loop].copy = writer_.append(source_[loop], initial);
        Inst carried = source_[counter];
        if (module_.names.text(carried.name()).empty()) carried.immediate = module_.names.intern("i").index;
        operands[side] = nodes_[counter].copy = writer_.append(carried);
        nodes_[counter].step = writer_.append({.op = step.op, .type = step.type}, operands);
    }

    /// Every value is read before any is stored, since they change together.
    void leave(InstId exit) {
        const Inst& inst = source_[exit];
        const InstId target = inst.construct();
        const Value* passed = source_.operands(inst).data();
        Values steps, variables, values;
        for (const InstId merge : inst.op == Op::Break ? source_.results(target) : source_.carried(target)) {
            const Node& node = nodes_[merge];
            const Value value = *passed++;
            const bool is_in_place =
                value == node.initial || (value.inst() && nodes_[value.inst()].variable == node.variable);
            if (node.step) {
                steps.push_back(node.step);
            } else if (!is_in_place && !module_.is_undefined(value)) {
                variables.push_back(node.variable);
                values.push_back(read(value));
            }
        }
        for (size_t index = 0; index < values.size(); ++index) store(variables[index].inst(), values[index]);
        writer_.exit(inst.op, nodes_[target].copy, steps);
    }

    Module& module_;
    const Body& source_;
    IdVector<InstId, Node> nodes_;
    BodyWriter writer_;
};

}  // namespace

void variables_for_merges(Module& module, Function& function) {
    const auto is_merge = [](const Inst& inst) { return is_merge_op(inst.op); };
    if (std::ranges::any_of(function.body.insts, is_merge)) function.body = MergeLowering(module, function.body).run();
}

}  // namespace umber::passes
