#include "backends/cross/hlsl_slots.h"

namespace umber::cross {
namespace {

using ir::AddressSpace;
using ir::TypeKind;
using Kind = reflect::Slot::Kind;
using Purpose = reflect::ImplicitResource::Purpose;

/// Far from the source's sets, so that these registers are the same in every shader.
constexpr uint32_t kConstantsSpace = 100;
/// An array takes a register for each descriptor, and perhaps all that there are, so each has a space to itself.
constexpr uint32_t kArraySpacesPerSet = 1000;

Kind register_of(const ir::Module& module, const ir::Global& global) {
    if (global.space == AddressSpace::Storage) return global.is_read_only ? Kind::RegisterT : Kind::RegisterU;
    if (global.space != AddressSpace::Handle) return Kind::RegisterB;
    const ir::Type& type = module.types[module.contents_of(global)];
    if (type.kind == TypeKind::Sampler) return Kind::RegisterS;
    return type.image.is_storage ? Kind::RegisterU : Kind::RegisterT;
}

}  // namespace

SlotPlan plan_hlsl_slots(const Job& job) {
    const bool has_spaces = job.version >= 51;
    SlotPlan plan(job);
    for (const ir::Global* global : linked_resources(job)) {
        const bool is_push = global->space == AddressSpace::Push;
        reflect::Slot slot{.kind = register_of(job.module, *global)};
        if (has_spaces) slot = {slot.kind, is_push ? kConstantsSpace : global->set, is_push ? 0 : global->binding};
        if (has_spaces && global->descriptors != ir::DescriptorCount::One) {
            slot = {slot.kind, kArraySpacesPerSet * (global->set + 1) + global->binding, 0};
        }
        plan.add(*global, slot);
        slot.kind = Kind::RegisterS;
        if (job.module.types[job.module.contents_of(*global)].kind == TypeKind::SampledImage) plan.add(*global, slot);
    }
    const Purpose purpose = job.entry.stage == ir::Stage::Compute ? Purpose::NumGroups : Purpose::BaseVertexAndInstance;
    plan.add(purpose, {Kind::RegisterB, has_spaces ? kConstantsSpace : 0, 1});

    if (has_spaces) {
        plan.apply_overrides();
    } else {
        plan.number();
        plan.set_limits({{Kind::RegisterB, 14}, {Kind::RegisterT, 128}, {Kind::RegisterU, 64}, {Kind::RegisterS, 16}});
    }
    return plan;
}

}  // namespace umber::cross
