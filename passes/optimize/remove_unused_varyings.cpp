#include "passes/optimize/remove_unused_varyings.h"

#include <algorithm>

#include "ir/raster.h"
#include "ir/signature.h"
#include "passes/analysis/call_graph.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

bool is_varying(const Global& global, AddressSpace space) {
    return global.space == space && global.builtin == Builtin::None;
}

/// Marks each global that the module reads, or does anything else with than to store to it.
std::vector<bool> find_read_globals(const Module& module) {
    std::vector<bool> is_read(module.globals.size());
    for (const FunctionId id : callees_first(module)) {
        const Body& body = module.functions[id].body;
        for (const Inst& inst : body.insts) {
            if (inst.op == Op::Store || is_pointer_step(inst.op)) continue;
            for (const Value operand : body.operands(inst)) {
                if (const GlobalId global = body.root_of(operand).global()) is_read[global.index] = true;
            }
        }
    }
    return is_read;
}

bool share_location(const Module& module, const Global& a, const Global& b) {
    const auto end_of = [&](const Global& global) {
        return global.location + location_count(module.types, module.varying_type(global));
    };
    return a.location < end_of(b) && b.location < end_of(a);
}

bool remove_stores(Module& module, Function& function, List<GlobalId> outputs) {
    Body& body = function.body;
    bool has_changed = false;
    // Backwards, since a pointer leads to its root by way of earlier ones.
    for (uint32_t index = body.insts.size(); index-- > 0;) {
        const InstId id(index);
        if (body[id].op != Op::Store && !is_pointer_step(body[id].op)) continue;
        if (std::ranges::count(outputs, body.root_of(body.operands(id)[0]).global()) == 0) continue;
        erase_instruction(body, id);
        has_changed = true;
    }
    if (has_changed) refold(module, function);
    return has_changed;
}

}  // namespace

std::vector<FunctionId> remove_unused_varyings(Module& module, EntryPoint& producer, EntryPoint& consumer) {
    const std::vector<bool> is_read = find_read_globals(module);
    const auto is_met_by = [&](GlobalId id, const EntryPoint& other, AddressSpace space, const auto& counts) {
        return std::ranges::any_of(other.interface, [&](GlobalId theirs) {
            return is_varying(module.globals[theirs], space) && counts(theirs) &&
                   share_location(module, module.globals[id], module.globals[theirs]);
        });
    };
    const auto is_needed = [&](GlobalId id) {
        const Global& global = module.globals[id];
        return is_read[id.index] || asks_for_each_sample(global);
    };
    // Both sides lose a varying or neither does, since some targets match them by their order.
    const auto is_unused = [&](GlobalId id, AddressSpace space, const EntryPoint& other, AddressSpace their_space) {
        return is_varying(module.globals[id], space) && !is_needed(id) && !is_met_by(id, other, their_space, is_needed);
    };

    std::vector<GlobalId> unused;
    for (const GlobalId id : producer.interface) {
        if (is_unused(id, AddressSpace::Output, consumer, AddressSpace::Input)) unused.push_back(id);
    }
    for (const GlobalId id : consumer.interface) {
        if (is_unused(id, AddressSpace::Input, producer, AddressSpace::Output)) unused.push_back(id);
    }
    // In the IR's text, stages may share a global.
    for (const EntryPoint& entry : module.entry_points) {
        std::erase_if(unused, [&](GlobalId id) {
            const EntryPoint& owner = module.globals[id].space == AddressSpace::Output ? producer : consumer;
            return &entry != &owner && std::ranges::count(entry.interface, id) != 0;
        });
    }
    if (unused.empty()) return {};

    std::vector<FunctionId> changed;
    for (const FunctionId id : callees_first(module)) {
        if (remove_stores(module, module.functions[id], unused)) changed.push_back(id);
    }
    for (EntryPoint* entry : {&producer, &consumer}) {
        std::erase_if(entry->interface, [&](GlobalId id) { return std::ranges::count(unused, id) != 0; });
    }
    return changed;
}

}  // namespace umber::passes
