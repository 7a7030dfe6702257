#include "tools/lib/runner/pointers.h"

#include <algorithm>
#include <utility>

#include "backends/device/links.h"
#include "tools/lib/runner/mistakes.h"

namespace umber::runner {
namespace {

using reflect::EntryPoint;
using reflect::Resource;

bool declares(const EntryPoint& entry, const std::string& name) {
    const std::string array = name.substr(0, name.find('['));
    return std::ranges::find(entry.resources, array, &Resource::name) != entry.resources.end();
}

std::string_view path_of(std::string_view setting) { return setting.substr(0, setting.find('=')); }

/// The pointers that the settings put into a buffer.
std::vector<PointerTarget> targets_set_in(const EntryPoint& entry, const Resource& buffer, List<std::string> settings) {
    std::vector<PointerTarget> found;
    for (const std::string& setting : settings) {
        const bool has_pointer = setting.find('&', setting.find('=')) != setting.npos;
        if (!has_pointer || !buffer.is_buffer() || !leads_into(path_of(setting), buffer.name)) continue;
        if (entry.types[buffer.type].size > kMaxImpliedBytes) continue;
        Bytes scratch(entry.types[buffer.type].size);
        PointerTargets targets;
        try {
            apply_setting({entry.types, buffer.type, scratch, true, &targets}, setting, buffer.name.size());
        } catch (const device::Error&) {
            // The job reports this when it applies the setting.
        }
        for (const auto& [offset, target] : targets) found.push_back(target);
    }
    return found;
}

/// Without a known target, the buffer is bytes.
void add_pointee(EntryPoint& entry, const PointerTarget& target) {
    const reflect::Type pointer = entry.types[target.pointer_type];
    if (!pointer.pointee) entry.types.push_back({.kind = ir::TypeKind::Unsigned, .name = "u8", .size = 1});
    const uint32_t element = pointer.pointee.value_or(size32(entry.types) - 1);
    entry.resources.push_back({.name = target.buffer, .is_read_only = false, .type = size32(entry.types)});
    entry.types.push_back({.kind = ir::TypeKind::UnsizedArray,
                           .name = format("[{}]", entry.types[element].name),
                           .stride = pointer.pointee ? pointer.stride : 1,
                           .element = element});
}

}  // namespace

std::vector<EntryPoint> describe_pointees(List<const EntryPoint*> entries, List<std::string> settings) {
    std::vector<EntryPoint> described;
    const auto is_known = [&](const std::string& name) {
        return std::ranges::any_of(entries, [&](const EntryPoint* entry) { return declares(*entry, name); }) ||
               std::ranges::any_of(described, [&](const EntryPoint& entry) { return declares(entry, name); });
    };
    const auto is_pointer = [](const reflect::Type& type) { return type.kind == ir::TypeKind::Pointer; };
    for (const EntryPoint* entry : entries) {
        if (std::ranges::none_of(entry->types, is_pointer)) continue;
        EntryPoint& pointees = described.emplace_back(EntryPoint{.types = entry->types});
        const auto follow = [&](const Resource& buffer) {
            for (const PointerTarget& target : targets_set_in(pointees, buffer, settings)) {
                if (!is_known(target.buffer)) add_pointee(pointees, target);
            }
        };
        std::ranges::for_each(entry->resources, follow);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
        for (size_t next = 0; next < pointees.resources.size(); ++next) follow(Resource(pointees.resources[next]));
    }
    return described;
}

Pointers::Pointers(List<const EntryPoint*> entries, const Arguments& arguments)
    : arguments_(arguments), pointees_(describe_pointees(entries, arguments.settings)) {
    for (const EntryPoint& entry : pointees_) {
        for (const Resource& buffer : entry.resources) allocations_[buffer.name];
    }
    for (const BufferLink& link : arguments.links) {
        const auto has_it = [&](const EntryPoint* entry) { return declares(*entry, link.target); };
        if (std::ranges::none_of(entries, has_it)) allocations_[link.target];
    }
    for (auto& [name, bytes] : allocations_) {
        if (const auto given = arguments.buffers.find(name); given != arguments.buffers.end()) bytes = given->second;
    }
    for (const BufferLink& link : arguments.links)
        targets_[link.buffer][link.offset] = {link.target, link.target_offset};
}

bool Pointers::apply(const std::string& setting) {
    for (const EntryPoint& entry : pointees_) {
        for (const Resource& buffer : entry.resources) {
            if (!leads_into(path_of(setting), buffer.name)) continue;
            const bool may_grow = !arguments_.buffers.contains(buffer.name);
            apply_setting({entry.types, buffer.type, allocations_[buffer.name], may_grow, &targets_[buffer.name]},
                          setting, buffer.name.size());
            return true;
        }
    }
    return false;
}

void Pointers::finish(const FindBinding& find_binding, device::Resources& resources) {
    for (auto& [name, bytes] : allocations_) {
        if (bytes.empty() && !arguments_.buffers.contains(name)) {
            refuse_missing(format("the buffer `{}`, to which a pointer leads,", name));
        }
        resources.allocations.push_back({name, std::move(bytes)});
    }
    for (const auto& [buffer, targets] : targets_) {
        for (const auto& [offset, target] : targets)
            link({buffer, offset, target.buffer, target.offset}, find_binding, resources);
    }
}

void Pointers::link(const BufferLink& link, const FindBinding& find_binding, device::Resources& resources) {
    const auto number_of = [&](const std::string& name) {
        if (const std::optional<uint32_t> binding = find_binding(name)) return *binding;
        const auto found = allocations_.find(name);
        if (found == allocations_.end()) refuse("there is no buffer `{}` to hold a pointer to `{}`", name, link.target);
        return size32(resources.bindings) + static_cast<uint32_t>(std::distance(allocations_.begin(), found));
    };
    const uint32_t buffer = number_of(link.buffer), target = number_of(link.target);
    if (target < resources.bindings.size() &&
        resources.bindings[target].resource.kind != reflect::ResourceKind::StorageBuffer) {
        refuse("a pointer cannot lead to `{}`, which is no storage buffer", link.target);
    }
    const uint64_t size = device::linked_bytes(resources, buffer).size();
    if (link.offset > size || size - link.offset < sizeof(uint64_t)) {
        refuse("`{}` has {} bytes, and so no room for a pointer at byte {}", link.buffer, size, link.offset);
    }
    if (const uint64_t end = device::linked_bytes(resources, target).size(); link.target_offset > end) {
        refuse("a pointer in `{}` leads to byte {} of `{}`, which has only {}", link.buffer, link.target_offset,
               link.target, end);
    }
    resources.links.push_back({buffer, link.offset, target, link.target_offset});
    target_numbers_[link.target] = target;
}

void Pointers::collect(const device::Resources& resources, RunResult& result) const {
    for (const device::Allocation& allocation : resources.allocations)
        result.buffers[allocation.name] = allocation.bytes;
    for (const auto& [name, number] : target_numbers_) {
        if (number < resources.addresses.size()) result.addresses[name] = resources.addresses[number];
    }
}

}  // namespace umber::runner
