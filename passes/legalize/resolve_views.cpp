#include "passes/legalize/resolve_views.h"

#include "passes/analysis/call_graph.h"
#include "passes/legalize/views/infer_targets.h"
#include "passes/legalize/views/specialize.h"
#include "passes/optimize/promote_variables.h"

namespace umber::passes {

using namespace ir;

bool resolve_views(Module& module, Diagnostics& diagnostics) {
    std::vector<FunctionId> roots;
    for (const EntryPoint& entry_point : module.entry_points) roots.push_back(entry_point.function);
    roots.insert(roots.end(), module.also_checked.begin(), module.also_checked.end());

    // A variable in memory has one target for all time; as SSA values, each assignment can have its own.
    for (const FunctionId function : callees_first(module, roots)) {
        while (promote_variables(module, module.functions[function], Promote::PointerHolders)) continue;
    }

    const uint32_t earlier_errors = diagnostics.error_count();
    views::Program program(module.types);
    if (!views::infer_targets(module, roots, program, diagnostics)) module.entry_points.clear();
    views::specialize(module, program);
    module.also_checked.clear();
    return diagnostics.error_count() == earlier_errors;
}

}  // namespace umber::passes
