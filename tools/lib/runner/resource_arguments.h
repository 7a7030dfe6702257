// For a client that fills `Arguments` from text and files: what a resource's arguments are called, and how its image is
// completed.
#pragma once

#include <string>
#include <string_view>

#include "backends/device/data.h"
#include "backends/reflect/interface.h"

namespace umber::runner {

/// Whether `name` is the resource's, or for an array of descriptors that of an element, such as `textures[2]`.
bool is_argument_name(std::string_view name, const reflect::Resource& resource);

/// The form of those names, for a message: `albedo`, or `textures[N]`.
std::string argument_pattern(const reflect::Resource& resource);

/// `image` with a full chain of mip levels, if `resource` is a texture that can have them.
Image with_levels_for(const reflect::Resource& resource, Image image);

}  // namespace umber::runner
