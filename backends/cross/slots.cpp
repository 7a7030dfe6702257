#include "backends/cross/slots.h"

#include <algorithm>
#include <tuple>

#include "backends/cross/codes.h"
#include "backends/cross/features.h"

namespace umber::cross {

using ir::AddressSpace;
using reflect::ResourceKind;
using Kind = reflect::Slot::Kind;

const SlotOverride* override_for(const Job& job, std::string_view name) {
    const auto& all = job.options.slots;
    const auto found = std::ranges::find(all.rbegin(), all.rend(), name, &SlotOverride::resource);
    return found == all.rend() ? nullptr : &*found;
}

const ir::Global& global_of(const Job& job, const reflect::Resource& resource) {
    const bool is_push = resource.kind == ResourceKind::PushConstants;
    for (const ir::GlobalId id : job.entry.interface) {
        const ir::Global& global = job.module.globals[id];
        if (global.space > AddressSpace::Handle || (global.space == AddressSpace::Push) != is_push) continue;
        if (is_push || (global.set == resource.set && global.binding == resource.binding)) return global;
    }
    throw InternalError(format("`{}` is not in its entry point's interface", resource.name));
}

std::vector<const ir::Global*> linked_resources(const Job& job) {
    const ir::Module& module = job.module;
    std::set<ir::GlobalId> ids(job.entry.interface.begin(), job.entry.interface.end());
    if (job.entry.stage != ir::Stage::Compute) {
        for (const ir::GlobalId id : module.globals.ids()) {
            if (module.globals[id].is_graphics_resource) ids.insert(id);
        }
        for (const ir::EntryPoint& entry : module.entry_points) {
            if (entry.stage != ir::Stage::Compute) ids.insert(entry.interface.begin(), entry.interface.end());
        }
    }
    std::vector<const ir::Global*> globals;
    for (const ir::GlobalId id : ids) {
        if (module.globals[id].space <= AddressSpace::Handle) globals.push_back(&module.globals[id]);
    }
    std::ranges::stable_sort(globals, {}, [](const ir::Global* global) {
        return std::tuple(global->space == AddressSpace::Push, global->set, global->binding);
    });
    return globals;
}

uint32_t slot_count(const Job& job, const ir::Global* global) {
    constexpr uint32_t kMost = 1U << 16;
    const bool is_array = global != nullptr && global->descriptors == ir::DescriptorCount::Fixed;
    return is_array ? std::min(job.module.types[global->type].count, kMost) : 1;
}

void check_slots(const Job& job) {
    std::map<std::tuple<Kind, uint32_t, uint32_t>, std::string> owners;
    const auto claim = [&](const reflect::Slot& slot, const std::string& name, Span span) {
        // An argument buffer's space only says which set it holds.
        const uint32_t space = slot.kind == Kind::Buffer ? 0 : slot.space;
        const auto [owner, is_new] = owners.try_emplace({slot.kind, space, slot.index}, name);
        if (is_new) return true;
        job.diagnostics.report(kBadSlot, span, "`{}` and `{}` are both in slot {}", owner->second, name, slot.index)
            .help("give one of them another with `--slot`");
        return false;
    };
    for (const reflect::ImplicitResource& implicit : job.description.implicit_resources) {
        if (implicit.slot.kind == Kind::Uniform) continue;
        claim(implicit.slot, implicit_name(implicit.purpose, implicit.slot.space), job.entry.span);
    }
    for (const reflect::Resource& resource : job.description.resources) {
        for (reflect::Slot slot : resource.slots) {
            const ir::Global& global = global_of(job, resource);
            const uint32_t count = slot.kind == Kind::Binding ? 1 : slot_count(job, &global);
            for (uint32_t left = count; left != 0 && claim(slot, resource.name, global.span); --left) ++slot.index;
        }
    }
}

std::string implicit_name(reflect::ImplicitResource::Purpose purpose, uint32_t set) {
    constexpr std::array kNames{"@buffer_sizes", "@num_groups", "@base_instance", "@base_vertex_and_instance"};
    if (purpose == reflect::ImplicitResource::Purpose::ArgumentBuffer) return format("@set{}", set);
    return kNames.at(static_cast<size_t>(purpose));
}

void SlotPlan::add(const ir::Global& global, const reflect::Slot& slot) {
    entries_.push_back({slot, &global, !entries_.empty() && entries_.back().global == &global});
}

void SlotPlan::add(Purpose purpose, const reflect::Slot& slot, uint32_t set) {
    entries_.push_back({.slot = slot, .purpose = purpose, .set = set});
}

const SlotOverride* SlotPlan::override_of(const Entry& entry) const {
    if (entry.global == nullptr) return override_for(job_, implicit_name(entry.purpose, entry.set));
    return override_for(job_, job_.module.names.text(entry.global->name));
}

void SlotPlan::apply_overrides() {
    for (Entry& entry : entries_) {
        const SlotOverride* given = override_of(entry);
        if (given != nullptr) entry.slot = {entry.slot.kind, given->space.value_or(entry.slot.space), given->index};
    }
}

void SlotPlan::number() {
    // There are few slots for samplers, so one does not follow its texture.
    const auto given = [&](const Entry& entry) { return entry.is_second ? nullptr : override_of(entry); };
    std::map<std::pair<Kind, uint32_t>, Numbering> tables;
    for (const Entry& entry : entries_) {
        const SlotOverride* place = given(entry);
        tables[{entry.slot.kind, entry.slot.space}].reserve(place, slot_count(job_, entry.global));
        if (place == nullptr || place->space.value_or(entry.slot.space) == entry.slot.space) continue;
        job_.diagnostics.report(kBadSlot, {}, "`--slot` gives `{}` a space, but {}", place->resource,
                                job_.language == Language::Hlsl ? "shader model 5.0 has none"
                                                                : "only resources in argument buffers have one");
    }
    for (Entry& entry : entries_)
        entry.slot.index =
            tables[{entry.slot.kind, entry.slot.space}].take(given(entry), slot_count(job_, entry.global));
}

std::vector<reflect::Slot> SlotPlan::slots_of(const reflect::Resource& resource) const {
    const ir::Global* global = &global_of(job_, resource);
    std::vector<reflect::Slot> slots;
    for (const Entry& entry : entries_) {
        if (entry.global == global) slots.push_back(entry.slot);
    }
    return slots;
}

reflect::Slot SlotPlan::slot_of(Purpose purpose, uint32_t set) const {
    for (const Entry& entry : entries_) {
        if (entry.global == nullptr && entry.purpose == purpose && entry.set == set) return entry.slot;
    }
    throw InternalError(format("`{}` has no slot", implicit_name(purpose, set)));
}

bool SlotPlan::is_within_limit(const reflect::Slot& slot) const {
    return !limits_.contains(slot.kind) || slot.index < limits_.at(slot.kind);
}

void SlotPlan::check_limit(const reflect::Slot& slot, std::string_view name, Span span) const {
    if (is_within_limit(slot)) return;
    job_.diagnostics.report(kBadSlot, span, "`{}` needs slot {}, but the target `{}` has only {} of its kind", name,
                            slot.index, info(job_.language).target, limits_.at(slot.kind));
}

void SlotPlan::report(reflect::Resource& resource, const std::array<std::string, 2>& symbols) const {
    resource.slots = slots_of(resource);
    for (size_t index = 0; index < resource.slots.size(); ++index) {
        resource.slots[index].symbol = symbols.at(index);
        const ir::Global& global = global_of(job_, resource);
        reflect::Slot last = resource.slots[index];
        last.index += slot_count(job_, &global) - 1;
        check_limit(last, resource.name, global.span);
    }
}

void SlotPlan::report(Purpose purpose, std::string symbol, uint32_t set) const {
    reflect::Slot slot = slot_of(purpose, set);
    slot.symbol = std::move(symbol);
    if (purpose == Purpose::ArgumentBuffer) slot.space = set;
    check_limit(slot, implicit_name(purpose, set), job_.entry.span);
    job_.description.implicit_resources.push_back({purpose, std::move(slot)});
}

}  // namespace umber::cross
