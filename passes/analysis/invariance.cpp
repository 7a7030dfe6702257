#include "passes/analysis/invariance.h"

#include <algorithm>

#include "passes/analysis/call_graph.h"

namespace umber::passes {

using namespace ir;

std::vector<FunctionId> functions_free_to_round(const Module& module) {
    const auto is_invariant = [&](GlobalId id) { return module.globals[id].is_invariant; };
    std::vector<FunctionId> bound;
    for (const EntryPoint& entry : module.entry_points) {
        if (std::ranges::any_of(entry.interface, is_invariant)) bound.push_back(entry.function);
    }
    if (!bound.empty()) bound = callees_first(module, bound);
    std::ranges::sort(bound);

    std::vector<FunctionId> others;
    for (const FunctionId id : module.functions.ids()) {
        if (!std::ranges::binary_search(bound, id)) others.push_back(id);
    }
    return others;
}

}  // namespace umber::passes
