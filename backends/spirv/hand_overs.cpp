#include "backends/spirv/hand_overs.h"

#include <algorithm>
#include <utility>

#include "backends/spirv/queries.h"
#include "ir/memory_order.h"
#include "passes/analysis/call_graph.h"

namespace umber::spirv {
namespace {

struct Synchronization {
    std::vector<ir::FunctionId> callees;
    bool has_barrier = false;
    bool reads_buffer_atomic = false;
    bool orders_device = false;  ///< With an atomic or a fence.
};

Synchronization find_synchronization(const ir::Module& module, const ir::Body& body) {
    const auto is_on_buffer = [&](const ir::Inst& atomic) {
        const ir::GlobalId memory = body.root_of(body.operands(atomic)[0]).global();
        return !memory || !module.globals[memory].is_shared_by_workgroup();
    };
    const auto is_from_buffer_atomic = [&](ir::Value value) {
        if (!value.inst()) return false;
        const ir::Inst& inst = body[value.inst()];
        return inst.op == ir::Op::ImageAtomic || (ir::is_memory_atomic(inst.op) && is_on_buffer(inst));
    };
    Synchronization found;
    for (const ir::Inst& inst : body.insts) {
        if (inst.op == ir::Op::Call) found.callees.push_back(inst.callee());
        found.has_barrier |= inst.op == ir::Op::Barrier;
        found.reads_buffer_atomic |= std::ranges::any_of(body.operands(inst), is_from_buffer_atomic);
        if (!ir::has_memory_order(inst.op)) continue;
        const auto order = ir::MemoryOrder::of(inst.immediate);
        found.orders_device |= !order.is_relaxed() && order.scope == ir::MemoryScope::Device &&
                               (inst.op == ir::Op::Fence || is_on_buffer(inst));
    }
    return found;
}

bool holds_cooperative_matrix(const ir::TypeTable& types, ir::TypeId id) {
    const ir::Type& type = types[id];
    if (type.kind == ir::TypeKind::CooperativeMatrix) return true;
    if (!type.is_opaque && type.kind != ir::TypeKind::Pointer) return false;
    const auto holds_one = [&](const ir::Field& field) { return holds_cooperative_matrix(types, field.type); };
    return type.element ? holds_cooperative_matrix(types, type.element) : std::ranges::any_of(type.fields, holds_one);
}

bool needs_memory_model(const ir::Module& module, const ir::Inst& inst) {
    if (ir::info(inst.op).shape == ir::OpShape::Cooperative || holds_cooperative_matrix(module.types, inst.type))
        return true;
    return ir::has_memory_order(inst.op) && !ir::MemoryOrder::of(inst.immediate).is_relaxed();
}

}  // namespace

std::vector<HandOver> find_hand_overs(const ir::Module& module, const UsedOps& ops) {
    std::vector<HandOver> hand_overs(module.functions.size());
    if (!ops.has_atomic_or_fence()) return hand_overs;

    std::vector<Synchronization> own;
    own.reserve(module.functions.size());
    for (const ir::Function& function : module.functions) own.push_back(find_synchronization(module, function.body));

    std::vector<const ir::EntryPoint*> reached_by(own.size());
    for (const ir::EntryPoint& entry : module.entry_points) {
        Synchronization all{.callees = {entry.function}};
        for (size_t next = 0; next < all.callees.size(); ++next) {
            const Synchronization& function = own[all.callees[next].index];
            all.has_barrier |= function.has_barrier;
            all.reads_buffer_atomic |= function.reads_buffer_atomic;
            all.orders_device |= function.orders_device;
            for (const ir::FunctionId callee : function.callees) {
                if (std::exchange(reached_by[callee.index], &entry) != &entry) all.callees.push_back(callee);
            }
        }
        const bool is_by_barrier = all.has_barrier && all.reads_buffer_atomic;
        for (const ir::FunctionId function : all.callees) {
            hand_overs[function.index].widens_barriers |= is_by_barrier || all.orders_device;
            hand_overs[function.index].acquires_on_reads |= is_by_barrier;
        }
    }
    return hand_overs;
}

bool needs_memory_model(const ir::Module& module, List<ir::EntryPoint> entries, const UsedOps& ops) {
    if (!ops.has_atomic_or_fence() && !has_type(module.types, ir::TypeKind::CooperativeMatrix)) return false;
    std::vector<ir::FunctionId> roots;
    for (const ir::EntryPoint& entry : entries) roots.push_back(entry.function);
    return std::ranges::any_of(passes::callees_first(module, roots), [&](ir::FunctionId function) {
        return std::ranges::any_of(module.functions[function].body.insts,
                                   [&](const ir::Inst& inst) { return needs_memory_model(module, inst); });
    });
}

}  // namespace umber::spirv
