// The mistakes in a job that every device refuses, in the same words.
#pragma once

#include <functional>

#include "backends/device/device.h"
#include "backends/device/formats.h"

namespace umber::device {

/// Throws unless `image` can have `shape`. `what` names it.
void check_image(const Image& image, const ir::ImageShape& shape, std::string_view what);
/// Throws unless the image of an input attachment has a texel for each pixel of the draw.
void check_input_attachment(const Binding& binding, const DrawState& state);

/// A scalar or vector within a stage's input or output. A matrix or an array has several.
struct Slot {
    size_t varying;  ///< Its index among the inputs or outputs.
    uint32_t location;
    uint32_t offset;
    Channel channel;
    uint32_t channel_bytes;
    uint32_t lanes;

    uint32_t end_location() const { return location + (channel_bytes * lanes > 16 ? 2 : 1); }
};

/// Throws if the device has fewer locations than the varyings up to the named one need.
using LocationLimit = std::function<void(uint64_t locations, const std::string& name)>;

std::vector<Slot> slots_of(const reflect::EntryPoint& entry, List<reflect::Varying> varyings,
                           const LocationLimit& limit);

}  // namespace umber::device
