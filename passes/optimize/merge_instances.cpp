#include "passes/optimize/merge_instances.h"

#include <algorithm>
#include <utility>

#include "passes/analysis/call_graph.h"
#include "passes/optimize/remove_unused_functions.h"

namespace umber::passes {

using namespace ir;

namespace {

uint64_t outline_of(const Function& function) {
    return hash_mix(pair_key(function.name.index, function.result.index), function.body.insts.size());
}

/// Most modules have no two functions that could be equal, and this tells so without reading a body.
bool has_lookalikes(const Module& module) {
    WordMap<bool> seen;
    return std::ranges::any_of(
        module.functions, [&](const Function& function) { return std::exchange(seen[outline_of(function)], true); });
}

uint64_t hash_of_instance(const Function& function) {
    uint64_t hash = outline_of(function);
    for (const TypeId param : function.params) hash = hash_mix(hash, param.index);
    for (const Inst& inst : function.body.insts) {
        hash = hash_mix(hash, pair_key(inst.type.index, inst.immediate) + static_cast<uint16_t>(inst.op));
        for (const Value operand : function.body.operands(inst)) hash = hash_mix(hash, operand.bits());
    }
    return hash;
}

bool are_equal_instances(const Function& a, const Function& b) {
    const auto are_equal = [&](const Inst& x, const Inst& y) {
        return x.op == y.op && x.type == y.type && x.immediate == y.immediate &&
               (x.flags | kSimplified) == (y.flags | kSimplified) &&
               std::ranges::equal(a.body.operands(x), b.body.operands(y));
    };
    return a.name == b.name && a.params == b.params && a.result == b.result && a.inlining == b.inlining &&
           a.is_library == b.is_library && a.is_closure == b.is_closure &&
           a.lints.allows_barrier == b.lints.allows_barrier && a.lints.allows_derivative == b.lints.allows_derivative &&
           a.lints.denies_derivative == b.lints.denies_derivative &&
           std::ranges::equal(a.body.insts, b.body.insts, are_equal);
}

}  // namespace

bool merge_instances(Module& module) {
    if (!has_lookalikes(module)) return false;
    IdVector<FunctionId, FunctionId> survivors(module.functions.size());
    // Nothing may call an entry point.
    for (const EntryPoint& entry : module.entry_points) survivors[entry.function] = entry.function;
    HashIndex known;
    bool has_merged = false;
    for (const FunctionId id : callees_first(module)) {
        Function& function = module.functions[id];
        for (Inst& inst : function.body.insts) {
            if (inst.op == Op::Call) inst.immediate = survivors[inst.callee()].index;
        }
        if (survivors[id]) continue;
        const uint64_t hash = hash_of_instance(function);
        const FunctionId twin(known.find(
            hash, [&](uint32_t other) { return are_equal_instances(function, module.functions[FunctionId(other)]); }));
        if (!twin) known.insert(hash, id.index);
        survivors[id] = twin ? twin : id;
        has_merged |= static_cast<bool>(twin);
    }
    if (has_merged) remove_unused_functions(module);
    return has_merged;
}

}  // namespace umber::passes
