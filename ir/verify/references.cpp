#include <algorithm>

#include "ir/verify/checker.h"

namespace umber::ir {
namespace {

bool is_interface(AddressSpace space) {
    return space != AddressSpace::Device && space != AddressSpace::Workgroup && space != AddressSpace::Constant;
}

void sort_and_deduplicate(std::vector<GlobalId>& globals) {
    std::sort(globals.begin(), globals.end());
    globals.erase(std::unique(globals.begin(), globals.end()), globals.end());
}

}  // namespace

References::References(const Module& module) : calls_(module.functions.size()), globals_(module.functions.size()) {
    IdVector<FunctionId, FunctionId> last_caller(module.functions.size());
    for (const FunctionId function : module.functions.ids()) {
        const Body& body = module.functions[function].body;
        for (const InstId id : body.insts.ids()) {
            if (body[id].op == Op::Call && std::exchange(last_caller[body[id].callee()], function) != function) {
                calls_[function].push_back({body[id].callee(), body.spans[id]});
            }
            for (const Value operand : body.operands(id)) {
                const GlobalId global = operand.global();
                if (global && is_interface(module.globals[global].space)) globals_[function].push_back(global);
            }
        }
        sort_and_deduplicate(globals_[function]);
    }
}

std::vector<GlobalId> References::interface_of(FunctionId function) const {
    std::vector<GlobalId> globals;
    WordMap<bool> seen;
    for (std::vector<FunctionId> pending{function}; !pending.empty();) {
        const FunctionId current = pending.back();
        pending.pop_back();
        globals.insert(globals.end(), globals_[current].begin(), globals_[current].end());
        for (const Call& call : calls_[current]) {
            if (!std::exchange(seen[call.callee.index], true)) pending.push_back(call.callee);
        }
    }
    sort_and_deduplicate(globals);
    return globals;
}

std::optional<Span> References::find_recursion() const {
    struct Visit {
        uint32_t next_call = 0;
        bool is_on_path = false;
    };
    IdVector<FunctionId, Visit> visits(calls_.size());
    std::vector<FunctionId> path;
    for (const FunctionId root : calls_.ids()) {
        for (path.push_back(root); !path.empty();) {
            Visit& visit = visits[path.back()];
            visit.is_on_path = visit.next_call < calls_[path.back()].size();
            if (!visit.is_on_path) {
                path.pop_back();
                continue;
            }
            const Call& call = calls_[path.back()][visit.next_call++];
            if (visits[call.callee].is_on_path) return call.span;
            path.push_back(call.callee);
        }
    }
    return std::nullopt;
}

}  // namespace umber::ir
