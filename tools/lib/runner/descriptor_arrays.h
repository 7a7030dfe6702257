#pragma once

#include "backends/device/descriptors.h"
#include "tools/lib/runner.h"

namespace umber::runner {

/// One more than the last element of an array of descriptors that the arguments name, or its length if they set that.
/// Throws if it is beyond the array.
uint32_t named_descriptors(const reflect::Resource& array, const Arguments& arguments);

/// What stands in the gaps of an array of images: one texel of zeros.
Image blank_image(const ir::ImageShape& shape);

}  // namespace umber::runner
