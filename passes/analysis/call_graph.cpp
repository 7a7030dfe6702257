#include "passes/analysis/call_graph.h"

#include <algorithm>

namespace umber::passes {

using namespace ir;

std::vector<FunctionId> callees_first(const Module& module, List<FunctionId> roots) {
    struct Visit {
        FunctionId function;
        const Inst* next;
    };
    std::vector<FunctionId> order;
    order.reserve(module.functions.size());
    std::vector<Visit> stack;
    std::vector<bool> is_seen(module.functions.size());
    const auto visit = [&](FunctionId function) {
        if (is_seen[function.index]) return;
        is_seen[function.index] = true;
        stack.push_back({function, module.functions[function].body.insts.begin()});
    };

    for (const FunctionId root : roots) {
        visit(root);
        while (!stack.empty()) {
            auto& [function, next] = stack.back();
            const Body& body = module.functions[function].body;
            next = std::ranges::find(next, body.insts.end(), Op::Call, &Inst::op);
            if (next != body.insts.end()) {
                visit(next++->callee());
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

std::vector<CallSite> calls_leading_to(const Module& module, FunctionId root, FunctionId callee) {
    IdVector<FunctionId, CallSite> first_calls(module.functions.size());
    std::vector<FunctionId> reached{root};
    for (size_t next = 0; next < reached.size(); ++next) {
        const Body& body = module.functions[reached[next]].body;
        for (const InstId id : body.insts.ids()) {
            if (body[id].op != Op::Call || first_calls[body[id].callee()].caller) continue;
            first_calls[body[id].callee()] = {reached[next], id};
            reached.push_back(body[id].callee());
        }
    }
    std::vector<CallSite> chain;
    for (; callee && first_calls[callee].caller; callee = chain.back().caller) chain.push_back(first_calls[callee]);
    return chain;
}

}  // namespace umber::passes
