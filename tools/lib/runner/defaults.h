// What a draw gets for the parameters that were left out, so that a first picture needs no arguments.
#pragma once

#include "backends/device/data.h"
#include "backends/reflect/interface.h"

namespace umber::runner {

/// Settings for those fields of a buffer that have one of the usual names and a type to suit.
std::vector<std::string> default_settings(const reflect::EntryPoint& entry, const reflect::Resource& buffer,
                                          uint32_t width, uint32_t height);

/// A checker pattern of the texture's shape. A depth texture is as far away as can be, so that it casts no shadow.
Image default_texture(const ir::ImageShape& shape);

}  // namespace umber::runner
