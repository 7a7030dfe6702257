#include "passes/optimize/remove_unused_functions.h"

#include "passes/analysis/call_graph.h"

namespace umber::passes {

using namespace ir;

void remove_unused_functions(Module& module) {
    IdVector<FunctionId, FunctionId> renumbered(module.functions.size());
    IdVector<FunctionId, Function> kept;
    const std::vector<FunctionId> used = callees_first(module);
    kept.reserve(size32(used));
    for (const FunctionId id : used) {
        for (Inst& inst : module.functions[id].body.insts) {
            if (inst.op == Op::Call) inst.immediate = renumbered[inst.callee()].index;
        }
        renumbered[id] = kept.push(std::move(module.functions[id]));
    }
    for (EntryPoint& entry : module.entry_points) entry.function = renumbered[entry.function];
    module.functions = std::move(kept);
    module.also_checked.clear();
}

}  // namespace umber::passes
