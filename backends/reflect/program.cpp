#include "backends/reflect/program.h"

#include <utility>

#include "ir/support/format.h"

namespace umber::reflect {

Program::Program(const Constants& constants) : constants_(constants.all) {
    const std::vector<uint32_t> indices = merge(constants.types);
    for (Constant& constant : constants_) constant.type = indices[constant.type];
}

void Program::add(EntryPoint entry, const Requirements& requirements) {
    const std::vector<uint32_t> indices = merge(std::exchange(entry.types, {}));
    for (Resource& resource : entry.resources) {
        if (resource.is_buffer() || resource.is_image()) resource.type = indices[resource.type];
    }
    for (Varying& input : entry.inputs) input.type = indices[input.type];
    for (Varying& output : entry.outputs) output.type = indices[output.type];
    if (entry.task_payload) entry.task_payload = indices[*entry.task_payload];
    for (SpecConstant& constant : entry.spec_constants) constant.type = indices[constant.type];
    RayInterface& rays = entry.rays;
    for (auto* data : {&rays.payload, &rays.callable_data, &rays.hit_attributes, &rays.shader_record}) {
        if (*data) (*data)->type = indices[(*data)->type];
    }
    for (auto* sent : {&rays.traced, &rays.called, &rays.reported}) {
        for (uint32_t& type : *sent) type = indices[type];
    }
    entries_.push_back({std::move(entry), requirements});
}

std::vector<uint32_t> Program::merge(std::vector<Type> types) {
    std::vector<uint32_t> indices;
    indices.reserve(types.size());
    const size_t first_new = types_.size();
    for (Type& type : types) {
        const std::string key = format("{} {}", static_cast<int>(type.layout), signature_of(type, indices));
        const auto [known, is_new] = type_indices_.emplace(key, size32(types_));
        indices.push_back(known->second);
        if (!is_new) continue;
        if (has_element(type)) type.element = indices[type.element];
        for (Type::Member& member : type.members) member.type = indices[member.type];
        types_.push_back(std::move(type));
    }
    for (size_t index = first_new; index < types_.size(); ++index) {
        if (std::optional<uint32_t>& pointee = types_[index].pointee) pointee = indices[*pointee];
    }
    return indices;
}

std::string signature_of(const Type& type, List<uint32_t> identities) {
    // Each name follows its length, so no name can pass for what comes after it.
    std::string text = format("{} {} {} {} {}:{}", static_cast<int>(type.kind), type.size, type.stride, type.count,
                              type.full_name.size(), type.full_name);
    if (has_element(type)) text += format(" e{}", identities[type.element]);
    for (const Type::Member& member : type.members) {
        text += format(" m{} {} {}:{}", identities[member.type], member.offset, member.name.size(), member.name);
    }
    for (const ir::Variant& variant : type.variants) {
        text += format(" v{} {}:{}", variant.tag, variant.name.size(), variant.name);
    }
    return text;
}

}  // namespace umber::reflect
