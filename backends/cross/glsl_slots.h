// Where GLSL's resources go. docs/targets.md gives the rules.
#pragma once

#include "backends/cross/slots.h"

namespace umber::cross {

/// The slot of a buffer or a storage image, or in Vulkan's GLSL of any resource. It has no symbol yet.
reflect::Slot slot_of(const Job& job, const reflect::Resource& resource);

/// Whether another stage of the file has a different resource of this name, which OpenGL would take for the same.
bool has_namesake(const Job& job, const reflect::Resource& resource);

/// A texture with one of the samplers that it is used with.
struct TextureUse {
    reflect::Resource* texture = nullptr;
    const reflect::Resource* sampler = nullptr;  ///< None for a combined texture, and for loads and queries.
    uint32_t variable = 0;
    uint32_t unit = 0;
    bool is_first = false;  ///< Of its texture's uses.
};

/// Sorts the uses, and gives each its OpenGL texture unit.
void assign_texture_units(const Job& job, std::vector<TextureUse>& uses);

}  // namespace umber::cross
