#include "backends/cross/translator.h"

namespace umber::cross {

uint32_t variable_of(const spirv_cross::Compiler& compiler, const reflect::Resource& resource) {
    const spirv_cross::ShaderResources all = compiler.get_shader_resources();
    if (resource.kind == reflect::ResourceKind::PushConstants) {
        return all.push_constant_buffers.empty() ? 0 : static_cast<uint32_t>(all.push_constant_buffers[0].id);
    }
    for (const auto* list : {&all.storage_buffers, &all.uniform_buffers, &all.separate_images, &all.sampled_images,
                             &all.storage_images, &all.separate_samplers}) {
        for (const spirv_cross::Resource& variable : *list) {
            if (compiler.get_decoration(variable.id, spv::DecorationDescriptorSet) == resource.set &&
                compiler.get_decoration(variable.id, spv::DecorationBinding) == resource.binding) {
                return variable.id;
            }
        }
    }
    return 0;
}

}  // namespace umber::cross
