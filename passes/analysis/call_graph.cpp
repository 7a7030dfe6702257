#include "passes/analysis/call_graph.h"

namespace umber::passes {

using namespace ir;

std::vector<FunctionId> callees_first(const Module& module, List<FunctionId> roots) {
    struct Visit {
        FunctionId function;
        InstId next{0};
    };
    std::vector<FunctionId> order;
    std::vector<Visit> stack;
    std::vector<bool> is_seen(module.functions.size());
    const auto visit = [&](FunctionId function) {
        if (is_seen[function.index]) return;
        is_seen[function.index] = true;
        stack.push_back({function});
    };

    for (const FunctionId root : roots) {
        visit(root);
        while (!stack.empty()) {
            auto& [function, next] = stack.back();
            const Body& body = module.functions[function].body;
            while (next.index < body.insts.size() && body[next].op != Op::Call) ++next.index;
            if (next.index < body.insts.size()) {
                visit(body[InstId(next.index++)].callee());
            } else {
                order.push_back(function);
                stack.pop_back();
            }
        }
    }
    return order;
}

std::vector<FunctionId> callees_first(const Module& module) {
    std::vector<FunctionId> roots;
    roots.reserve(module.entry_points.size());
    for (const EntryPoint& entry : module.entry_points) roots.push_back(entry.function);
    return callees_first(module, roots);
}

}  // namespace umber::passes
