// Sampling and texel access, as the Vulkan specification's "Image Operations" define them. Where that leaves room for
// approximation, these are exact.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "backends/device/data.h"

namespace umber::interpreter {

/// Four f32, i32 or u32, as the image's format decides.
using TexelBits = std::array<uint32_t, 4>;
/// An op's coordinate or gradient, lane for lane. Lanes that the image's shape does not have are ignored.
using Coordinate = std::array<float, 4>;
/// An op's integer coordinate, lane for lane, with an i32 sign-extended.
using TexelCoordinate = std::array<int64_t, 3>;

/// Call this before all else. Throws `device::Error` unless `image` can have `shape`, and gives an empty one its zeros.
void prepare_image(Image& image, const ir::ImageShape& shape, const std::string& name);

/// The level that these changes of the coordinate from pixel to pixel ask for. A bias is simply added to it.
float level_of_detail(const Image& image, const ir::ImageShape& shape, const Coordinate& at, const Coordinate& ddx,
                      const Coordinate& ddy);

/// Any coordinate and level will do, even a NaN.
TexelBits sample(const Image& image, const ir::ImageShape& shape, const Sampler& sampler, const Coordinate& at,
                 float level);
/// Compares each texel with `reference`, and filters the results.
float sample_compare(const Image& image, const ir::ImageShape& shape, const Sampler& sampler, const Coordinate& at,
                     float level, float reference);

/// Which of all the image's texels this is, or nothing if the coordinate or the level is out of range.
std::optional<uint64_t> texel_index(const Image& image, const ir::ImageShape& shape, const TexelCoordinate& at,
                                    uint32_t level);
/// The fault's message for when `texel_index` gave nothing.
std::string describe_bad_texel(const Image& image, const ir::ImageShape& shape, const TexelCoordinate& at,
                               uint32_t level);
TexelBits load_texel(const Image& image, uint64_t index);
void store_texel(Image& image, uint64_t index, const TexelBits& texel);

/// What `texture_size` and `image_size` give, lane for lane.
std::array<uint32_t, 3> image_size(const Image& image, const ir::ImageShape& shape, uint32_t level);

}  // namespace umber::interpreter
