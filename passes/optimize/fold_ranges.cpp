#include "passes/optimize/fold_ranges.h"

#include "passes/analysis/ranges.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

/// What `value` is sure to be at the instruction that is being visited, which is `value` itself if nothing is known.
Value value_here(Module& module, const Body& body, Ranges& ranges, Value value) {
    if (!value.inst()) return value;
    const Inst& inst = body[value.inst()];
    if (inst.type == TypeTable::kBool) {
        const std::optional<bool> outcome = ranges.decide(value);
        return outcome ? module.boolean(*outcome) : value;
    }
    if (inst.op != Op::Select || inst.type != TypeTable::kU32) return value;
    const std::optional<bool> outcome = ranges.decide(body.operands(inst)[0]);
    return outcome ? body.operands(inst)[*outcome ? 1 : 2] : value;
}

/// An index that is bad for its slice has been replaced by one that is bad for every array. Where all that fits the
/// slice also fits the array, this gives the slice's test, to stand for `index < length`.
Value test_of_slice(const Module& module, const Body& body, Ranges& ranges, Value index, Value length) {
    if (!index.inst() || body[index.inst()].op != Op::Select || body[index.inst()].type != TypeTable::kU32) return {};
    const List<Value> choice = body.operands(index.inst());
    const bool decides =
        module.known_bits(choice[2]) == UINT32_MAX && ranges.implies_less(choice[0], choice[1], length);
    return decides ? choice[0] : Value();
}

}  // namespace

bool fold_ranges(Module& module, Function& function, const ControlFlow& flow) {
    Body& body = function.body;
    Ranges ranges(module, body, flow);
    Substitution equal_values(body);
    bool has_changed = false;
    ranges.walk([&](InstId id) {
        const Op op = body[id].op;
        const List<Value> operands = body.operands(id);
        // Where it is used rather than made, since equal comparisons are merged and a later use may know more.
        for (size_t index = 0; index < operands.size(); ++index) {
            const Value known = value_here(module, body, ranges, operands[index]);
            if (known == operands[index]) continue;
            set_operand(body, id, index, known);
            has_changed = true;
        }
        if (const Value test = op == Op::Less ? test_of_slice(module, body, ranges, operands[0], operands[1]) : Value())
            return equal_values.replace(id, test);
        // A check may have been merged into the guard that proves it.
        if (op == Op::And && body[id].type == TypeTable::kBool) {
            for (const size_t side : {0U, 1U}) {
                if (ranges.implies(operands[side], operands[1 - side])) return equal_values.replace(id, operands[side]);
            }
        }
        if (op != Op::Min && op != Op::Max) return;
        if (ranges.is_at_most(operands[0], operands[1])) {
            equal_values.replace(id, operands[op == Op::Min ? 0 : 1]);
        } else if (ranges.is_at_most(operands[1], operands[0])) {
            equal_values.replace(id, operands[op == Op::Min ? 1 : 0]);
        }
    });
    has_changed |= equal_values.apply();
    if (has_changed) refold(module, function);
    return has_changed;
}

}  // namespace umber::passes
