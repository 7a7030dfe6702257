#include "passes/legalize/remove_checks.h"

#include "passes/analysis/call_graph.h"
#include "passes/optimize/remove_dead_code.h"

namespace umber::passes {

using namespace ir;

void remove_checks(Module& module) {
    std::vector<bool> showed_values(module.functions.size());
    bool has_any_shown = false;
    for (const FunctionId id : module.functions.ids()) {
        for (Inst& inst : module.functions[id].body.insts) {
            if (!has(inst.op, kCheck)) continue;
            if (inst.op == Op::Print || (inst.op == Op::Assert && inst.operand_count > 1))
                has_any_shown = showed_values[id.index] = true;
            inst = {};
        }
    }
    if (!has_any_shown) return;
    Effects effects(module);
    for (const FunctionId id : callees_first(module)) {
        Function& function = module.functions[id];
        if (showed_values[id.index]) remove_dead_code(function, ControlFlow(function.body), effects);
        effects.analyze(id);
    }
}

}  // namespace umber::passes
