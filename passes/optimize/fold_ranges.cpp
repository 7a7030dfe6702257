#include "passes/optimize/fold_ranges.h"

#include "passes/analysis/ranges.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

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
            const Value operand = operands[index];
            if (!operand.inst() || body[operand.inst()].type != TypeTable::kBool) continue;
            if (const std::optional<bool> outcome = ranges.decide(operand)) {
                set_operand(body, id, index, module.boolean(*outcome));
                has_changed = true;
            }
        }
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
