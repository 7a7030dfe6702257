#include "backends/cross/msl_slots.h"

#include <algorithm>

#include "backends/cross/codes.h"

namespace umber::cross {
namespace {

using ir::AddressSpace;
using ir::TypeKind;
using Kind = reflect::Slot::Kind;
using Purpose = reflect::ImplicitResource::Purpose;

/// Every lower id is declared too.
constexpr uint32_t kArgumentIds = 4096;

bool is_own(const Job& job, const ir::Global* global) {
    return std::ranges::any_of(job.entry.interface, [&](ir::GlobalId id) { return &job.module.globals[id] == global; });
}

void add_to_tables(const Job& job, const ir::Global& global, SlotPlan& plan) {
    const TypeKind kind = job.module.types[job.module.contents_of(global)].kind;
    if (global.space != AddressSpace::Handle) return plan.add(global, {Kind::Buffer});
    if (kind != TypeKind::Sampler) plan.add(global, {Kind::Texture});
    if (kind != TypeKind::Image) plan.add(global, {Kind::Sampler});
}

/// Stages share these buffers, so each also has room for what only the others use.
void add_argument_buffers(const Job& job, SlotPlan& plan) {
    std::set<uint32_t> sets;
    for (const ir::Global* global : linked_resources(job)) {
        if (global->space == AddressSpace::Push) continue;
        const SlotOverride* given = override_for(job, job.module.names.text(global->name));
        const uint32_t set = given != nullptr ? given->space.value_or(global->set) : global->set;
        if (set >= kArgumentBuffers && is_own(job, global)) {
            job.diagnostics
                .report(kBadSlot, global->span, "the target `msl` has argument buffers only for sets 0 to {}",
                        kArgumentBuffers - 1)
                .help("choose a lower set, or leave out `--msl-argument-buffers`");
        }
        sets.insert(set);
        plan.add(*global, {Kind::ArgumentId, set});
        if (job.module.types[job.module.contents_of(*global)].kind == TypeKind::SampledImage)
            plan.add(*global, {Kind::ArgumentId, set});
    }
    for (const uint32_t set : sets) plan.add(Purpose::BufferSizes, {Kind::ArgumentId, set}, set);
    for (uint32_t set = 0; !sets.empty() && set <= *sets.rbegin() && set < kArgumentBuffers; ++set) {
        plan.add(Purpose::ArgumentBuffer, {Kind::Buffer}, set);
    }
}

}  // namespace

SlotPlan plan_msl_slots(const Job& job) {
    const bool has_argument_buffers = job.options.msl_argument_buffers;
    SlotPlan plan(job);
    if (has_argument_buffers) add_argument_buffers(job, plan);
    for (const ir::Global* global : linked_resources(job)) {
        const bool is_in_tables = !has_argument_buffers || global->space == AddressSpace::Push;
        if (is_in_tables && is_own(job, global)) add_to_tables(job, *global, plan);
    }
    if (!has_argument_buffers) plan.add(Purpose::BufferSizes, {Kind::Buffer});
    plan.number();
    plan.set_limits({{Kind::Buffer, 31}, {Kind::Texture, 128}, {Kind::Sampler, 16}, {Kind::ArgumentId, kArgumentIds}});
    return plan;
}

}  // namespace umber::cross
