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

/// Where to sample. Any coordinate and level will do, even a NaN.
struct Lookup {
    const Image& image;
    const ir::ImageShape& shape;
    const Sampler& sampler;
    Coordinate at{};
    float level = 0;
    TexelCoordinate offset{};
    std::optional<float> reference;  ///< Each texel is compared with this, and stands for the outcome.
};

/// The level that a sample reads, with a fraction if it blends two.
float level_read(const Lookup& lookup);
TexelBits sample(const Lookup& lookup);
TexelBits gather(const Lookup& lookup, size_t channel);

struct TexelPlace {
    TexelCoordinate at{};
    uint32_t level = 0;
    uint32_t sample = 0;
};

/// Which of all the image's texels this is, or nothing if it is out of range.
std::optional<uint64_t> texel_index(const Image& image, const ir::ImageShape& shape, const TexelPlace& place);
/// The fault's message for when `texel_index` gave nothing.
std::string describe_bad_texel(const Image& image, const ir::ImageShape& shape, const TexelPlace& place);
TexelBits load_texel(const Image& image, uint64_t index);
void store_texel(Image& image, uint64_t index, const TexelBits& texel);

/// What `texture_size` and `image_size` give, lane for lane.
std::array<uint32_t, 3> image_size(const Image& image, const ir::ImageShape& shape, uint32_t level);

}  // namespace umber::interpreter
