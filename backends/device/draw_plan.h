// What every device works out from a `DrawJob` before it draws, and the mistakes that each refuses in the same words.
#pragma once

#include "backends/device/check_job.h"

namespace umber::device {

/// Throws unless the job's state is consistent with itself and with its stages.
void check_draw(const DrawJob& job);

/// Replaces the default topology by the list of patches or primitives that the job's stages take.
void fit_topology(DrawJob& job);

struct ColorTarget {
    Slot slot;  ///< Of the fragment shader's output.
    Blend blend;
    Image image;  ///< Has texels only if the job draws over an earlier image.
    std::array<float, 4> clear_color{};
};

/// In the order of `Frame::targets`.
std::vector<ColorTarget> color_targets(const DrawJob& job, const LocationLimit& limit);
/// None without a depth test. It has texels only if the job draws over an earlier depth buffer.
std::optional<Image> depth_target(const DrawJob& job);

/// Gives an image that has no texels yet `value` in each.
Image filled(Image image, const std::array<float, 4>& value);

/// The points, lines or triangles of a list, strip or fan.
struct Primitives {
    Topology topology;
    uint32_t vertex_count;

    /// 1 to 3, or 0 for a topology that only a later stage can take apart.
    uint32_t corners() const;
    uint32_t count() const;
    /// The position among the vertices of one corner. Corner 0 gives the flat values.
    uint32_t vertex(uint32_t primitive, uint32_t corner) const;
};

}  // namespace umber::device
