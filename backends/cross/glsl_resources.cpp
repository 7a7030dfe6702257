// Gives GLSL's resources their slots and names, and enters those in reflection.
#include "backends/cross/glsl_slots.h"
#include "backends/cross/glsl_translator.h"

namespace umber::cross {

using reflect::ResourceKind;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

void GlslTranslator::place_resources() {
    std::map<uint32_t, reflect::Resource*> resources;
    for (reflect::Resource& resource : job_.description.resources) {
        if (const uint32_t variable = variable_of(*this, resource)) resources[variable] = &resource;
    }
    const std::map<uint32_t, uint32_t> views = find_other_views(resources);
    for (const auto& [variable, resource] : resources) {
        const bool is_sampling = !resource->is_buffer() && !resource->image.is_storage;
        if (is_sampling && !options.vulkan_semantics) continue;
        const reflect::Slot slot = slot_of(job_, *resource);
        if (!options.vulkan_semantics && has_namesake(job_, *resource)) {
            set_name(variable, with_suffix(get_name(variable), std::to_string(slot.index)));
        }
        if (!options.vulkan_semantics || resource->kind != ResourceKind::PushConstants) {
            place({resource, variable, slot});
        }
    }
    for (const auto& [view, first] : views) {
        for (const spv::Decoration part : {spv::DecorationDescriptorSet, spv::DecorationBinding})
            set_decoration(view, part, get_decoration(first, part));
    }
    if (!options.vulkan_semantics) place_textures(resources);
}

/// For each variable that shares its binding with one of `resources`, that one. They move together.
std::map<uint32_t, uint32_t> GlslTranslator::find_other_views(const std::map<uint32_t, reflect::Resource*>& resources) {
    std::map<uint32_t, uint32_t> views;
    ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, SPIRVariable&) {
        if (!has_decoration(id, spv::DecorationBinding) || resources.contains(id)) return;
        for (const auto& [first, resource] : resources) {
            if (resource->is_aliased && resource->set == get_decoration(id, spv::DecorationDescriptorSet) &&
                resource->binding == get_decoration(id, spv::DecorationBinding))
                views[id] = first;
        }
    });
    return views;
}

/// OpenGL has only combined textures, so each pair of a texture and a sampler becomes one.
void GlslTranslator::place_textures(const std::map<uint32_t, reflect::Resource*>& resources) {
    const uint32_t no_sampler = build_dummy_sampler_for_combined_images();
    build_combined_image_samplers();
    std::vector<TextureUse> uses;
    for (const spirv_cross::CombinedImageSampler& pair : get_combined_image_samplers()) {
        uses.push_back({resources.at(pair.image_id),
                        pair.sampler_id == no_sampler ? nullptr : resources.at(pair.sampler_id), pair.combined_id});
    }
    std::map<const reflect::Resource*, std::string> names;
    for (const auto& [variable, resource] : resources) {
        names[resource] = get_name(variable);
        const bool needs_no_sampler =
            resource->kind == ResourceKind::CombinedTexture || resource->kind == ResourceKind::UniformTexelBuffer;
        if (needs_no_sampler) uses.push_back({resource, nullptr, variable});
    }
    assign_texture_units(job_, uses);
    for (const TextureUse& use : uses) {
        std::string name = names[use.texture];
        if (!use.is_first) name = with_suffix(name, use.sampler != nullptr ? names[use.sampler] : "texels");
        // The stages have units of their own, so their uniforms must not be taken for the same.
        set_name(use.variable, job_.entry.stage == ir::Stage::Vertex ? with_suffix(name, "vs") : name);
        place({use.texture,
               use.variable,
               {.kind = reflect::Slot::Kind::TextureUnit,
                .index = use.unit,
                .sampler = use.sampler != nullptr ? use.sampler->name : ""}});
    }
}

void GlslTranslator::place(Placed placed) {
    set_decoration(placed.variable, spv::DecorationDescriptorSet, placed.slot.space);
    set_decoration(placed.variable, spv::DecorationBinding, placed.slot.index);
    placed_.push_back(std::move(placed));
}

void GlslTranslator::report_symbols() {
    reflect::EntryPoint& entry = job_.description;
    for (auto& [resource, variable, slot] : placed_) {
        slot.symbol = resource->is_buffer() ? get_remapped_declared_block_name(variable) : get_name(variable);
        resource->slots.push_back(std::move(slot));
    }
    report_varyings([&](const SPIRVariable& variable, uint32_t) { return to_name(variable.self); });
    if (job_.language == Language::Glsl && active_input_builtins.get(spv::BuiltInInstanceIndex)) {
        entry.implicit_resources.push_back(
            {reflect::ImplicitResource::Purpose::BaseInstance,
             {.kind = reflect::Slot::Kind::Uniform, .symbol = "SPIRV_Cross_BaseInstance"}});
    }
}

/// OpenGL matches blocks by name, so each is named after its resource and not after its type.
void GlslTranslator::name_block(const SPIRVariable& variable) {
    set_name(get<SPIRType>(variable.basetype).self, with_suffix(get_name(variable.self), "block"));
}

void GlslTranslator::emit_buffer_block(const SPIRVariable& variable) {
    name_block(variable);
    CompilerGLSL::emit_buffer_block(variable);
}

void GlslTranslator::emit_push_constant_block(const SPIRVariable& variable) {
    name_block(variable);
    CompilerGLSL::emit_push_constant_block(variable);
}

}  // namespace umber::cross
