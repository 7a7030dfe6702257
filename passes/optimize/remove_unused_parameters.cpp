#include "passes/optimize/remove_unused_parameters.h"

#include "passes/analysis/call_graph.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

/// For each parameter that a function had, whether it stays.
using Kept = std::vector<bool>;

bool drop_arguments(Body& body, const IdVector<FunctionId, Kept>& kept) {
    bool has_changed = false;
    for (const InstId id : body.insts.ids()) {
        if (body[id].op != Op::Call) continue;
        const std::span<Value> arguments = mutable_operands(body, id);
        uint32_t count = 0;
        for (size_t index = 0; index < arguments.size(); ++index) {
            if (kept[body[id].callee()][index]) arguments[count++] = arguments[index];
        }
        has_changed |= std::exchange(body.insts[id].operand_count, count) != count;
    }
    return has_changed;
}

/// The parameters are the first instructions.
void drop_parameters(Module& module, Function& function, Kept& kept) {
    if (function.params.empty()) return;
    kept.resize(function.params.size());
    for (const Inst& inst : function.body.insts) {
        for (const Value operand : function.body.operands(inst)) {
            if (operand.inst().index < kept.size()) kept[operand.inst().index] = true;
        }
    }
    function.params.clear();
    for (const InstId param : IdRange<InstId>(0, size32(kept))) {
        if (kept[param.index]) {
            function.params.push_back(function.body[param].type);
        } else {
            erase_instruction(function.body, param);
        }
    }
    if (function.params.size() != kept.size()) refold(module, function);
}

}  // namespace

std::vector<bool> remove_unused_parameters(Module& module) {
    std::vector<FunctionId> all;
    all.reserve(module.functions.size());
    for (const FunctionId id : module.functions.ids()) all.push_back(id);

    IdVector<FunctionId, Kept> kept(module.functions.size());
    std::vector<bool> lost_arguments(module.functions.size());
    for (const FunctionId id : callees_first(module, all)) {
        Function& function = module.functions[id];
        lost_arguments[id.index] = drop_arguments(function.body, kept);
        drop_parameters(module, function, kept[id]);
    }
    return lost_arguments;
}

}  // namespace umber::passes
