#include "passes/legalize/resolve_views.h"

#include <algorithm>

#include "passes/analysis/call_graph.h"
#include "passes/legalize/views/infer_targets.h"
#include "passes/legalize/views/specialize.h"
#include "passes/optimize/promote_variables.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Whether a function only follows pointers down from its own variables and from globals, as most do.
bool only_follows_pointers(const Module& module, const Function& function) {
    const TypeTable& types = module.types;
    const auto has_pointer = [&](TypeId type) { return types[type].has_pointer; };
    if (has_pointer(function.result) || std::ranges::any_of(function.params, has_pointer)) return false;
    const Body& body = function.body;
    for (const Inst& inst : body.insts) {
        if (has_pointer(inst.type)) {
            const bool is_step = inst.op >= Op::Variable && inst.op <= Op::AtAddress;
            if (!is_step || has_pointer(types[inst.type].element)) return false;
        } else if (inst.op == Op::Call) {
            if (std::ranges::any_of(module.functions[inst.callee()].params, has_pointer)) return false;
        } else if (inst.op == Op::Aliased ||
                   (inst.op == Op::ArrayLength && views::has_known_length(module, body, inst))) {
            return false;
        }
    }
    return !views::has_constant_pointer(module, body);
}

}  // namespace

bool resolve_views(Module& module, Diagnostics& diagnostics) {
    std::vector<FunctionId> roots;
    for (const EntryPoint& entry_point : module.entry_points) roots.push_back(entry_point.function);
    roots.insert(roots.end(), module.also_checked.begin(), module.also_checked.end());

    views::Program program(module.types);
    program.is_plain.resize(module.functions.size());
    // A variable in memory has one target for all time; as SSA values, each assignment can have its own.
    for (const FunctionId function : callees_first(module, roots)) {
        program.is_plain[function.index] = only_follows_pointers(module, module.functions[function]);
        if (program.is_plain[function.index]) continue;
        while (promote_variables(module, module.functions[function], Promote::PointerHolders)) continue;
    }

    const uint32_t earlier_errors = diagnostics.error_count();
    if (!views::infer_targets(module, roots, program, diagnostics)) module.entry_points.clear();
    views::specialize(module, program);
    module.also_checked.clear();
    return diagnostics.error_count() == earlier_errors;
}

}  // namespace umber::passes
