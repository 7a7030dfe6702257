#include "backends/cross/glsl_slots.h"

#include <algorithm>
#include <map>

namespace umber::cross {
namespace {

using ir::AddressSpace;
using Kind = reflect::Slot::Kind;

/// Every OpenGL has 16 units for each stage, and at least twice as many in all.
constexpr uint32_t kFirstVertexUnit = 16;

Kind kind_of(const ir::Module& module, const ir::Global& global) {
    if (global.space == AddressSpace::Storage) return Kind::StorageBlock;
    if (global.space != AddressSpace::Handle) return Kind::UniformBlock;
    return module.types[global.type].image.is_storage ? Kind::ImageUnit : Kind::TextureUnit;
}

}  // namespace

reflect::Slot slot_of(const Job& job, const reflect::Resource& resource) {
    if (job.language == Language::GlslVulkan) {
        const SlotOverride* given = override_for(job, resource.name);
        for (const reflect::Resource& view : job.description.resources) {
            const bool shares = view.is_aliased && view.set == resource.set && view.binding == resource.binding;
            if (given == nullptr && shares) given = override_for(job, view.name);
        }
        if (given == nullptr) return {Kind::Binding, resource.set, resource.binding};
        return {Kind::Binding, given->space.value_or(resource.set), given->index};
    }
    const ir::Global& own = global_of(job, resource);
    reflect::Slot slot{.kind = kind_of(job.module, own)};
    std::vector<const ir::Global*> globals = linked_resources(job);
    std::erase_if(globals, [&](const ir::Global* global) { return kind_of(job.module, *global) != slot.kind; });
    Numbering numbers(0);
    for (const ir::Global* global : globals) numbers.reserve(override_for(job, job.module.names.text(global->name)));
    for (const ir::Global* global : globals) {
        slot.index = numbers.take(override_for(job, job.module.names.text(global->name)));
        if (global == &own) break;
    }
    return slot;
}

bool has_namesake(const Job& job, const reflect::Resource& resource) {
    const ir::Global& own = global_of(job, resource);
    return std::ranges::any_of(linked_resources(job),
                               [&](const ir::Global* other) { return other != &own && other->name == own.name; });
}

void assign_texture_units(const Job& job, std::vector<TextureUse>& uses) {
    const auto place = [](const reflect::Resource* resource) {
        return resource == nullptr ? UINT64_MAX : uint64_t{resource->set} << 32 | resource->binding;
    };
    std::ranges::sort(uses, {},
                      [&](const TextureUse& use) { return std::pair(place(use.texture), place(use.sampler)); });
    std::map<uint64_t, const SlotOverride*> textures;
    for (const reflect::Resource& resource : job.description.resources) {
        if (!resource.is_image() || resource.image.is_storage) continue;
        textures[place(&resource)] = override_for(job, resource.name);
    }
    std::vector<const SlotOverride*> pairs;
    for (size_t index = 0; index < uses.size(); ++index) {
        TextureUse& use = uses[index];
        use.is_first = index == 0 || uses[index - 1].texture != use.texture;
        const std::string sampler = use.sampler != nullptr ? use.sampler->name : "";
        pairs.push_back(override_for(job, format("{}+{}", use.texture->name, sampler)));
        if (use.is_first && pairs.back() != nullptr) textures[place(use.texture)] = pairs.back();
    }

    Numbering numbers(job.entry.stage == ir::Stage::Vertex ? kFirstVertexUnit : 0);
    for (const auto& [key, given] : textures) numbers.reserve(given);
    for (const SlotOverride* given : pairs) numbers.reserve(given);
    std::map<uint64_t, uint32_t> first_units;
    for (const auto& [key, given] : textures) first_units[key] = numbers.take(given);
    for (size_t index = 0; index < uses.size(); ++index) {
        TextureUse& use = uses[index];
        use.unit = use.is_first ? first_units.at(place(use.texture)) : numbers.take(pairs[index]);
    }
}

}  // namespace umber::cross
