#include <array>
#include <bit>

#include "backends/device/texel_codec.h"
#include "tools/lib/runner.h"

namespace umber {
namespace {

/// Appends `level`, of which each texel is the mean of the two by two (by two) above it.
void append_level(Image& image, uint32_t level, uint64_t first_above) {
    const TexelCodec codec(image.format);
    const auto extents = [&](uint32_t at) {
        return std::array<uint64_t, 3>{extent_at(image.width, at), extent_at(image.height, at),
                                       extent_at(image.depth, at)};
    };
    const std::array<uint64_t, 3> size = extents(level);
    const std::array<uint64_t, 3> above = extents(level - 1);
    const uint64_t first = first_above + texel_count(image, level - 1);
    for (uint64_t i = 0; i < texel_count(image, level); ++i) {
        const std::array<uint64_t, 3> at{i % size[0], i / size[0] % size[1], i / size[0] / size[1] % size[2]};
        Texel mean{};
        for (uint32_t corner = 0; corner < 8; ++corner) {
            uint64_t index = i / size[0] / size[1] / size[2];
            for (uint32_t axis = 3; axis-- > 0;) {
                index = index * above[axis] + std::min(2 * at[axis] + (corner >> axis & 1), above[axis] - 1);
            }
            const Texel texel = codec.read(image.texels, first_above + index);
            for (size_t c = 0; c < 4; ++c) mean[c] += texel[c] / 8;
        }
        codec.write(image.texels, first + i, mean);
    }
}

}  // namespace

Image convert(const Image& image, ir::ImageFormat format) {
    if (image.format == format) return image;
    const FormatInfo& from = format_info(image.format);
    const FormatInfo& to = format_info(format);
    TexelCodec reader(image.format);
    TexelCodec writer(format);
    double opaque = 1;
    if (to.is_integer()) reader.ignore_normalization();
    if (from.is_integer()) writer.ignore_normalization();
    if (from.is_integer() && !to.is_integer() && channel_bits(format, 0) == 8) opaque = 255;

    const uint64_t count = image.texels.size() / from.bytes;
    Image result{format,
                 image.width,
                 image.height,
                 image.depth,
                 image.layers,
                 image.levels,
                 Bytes(count * to.bytes),
                 image.samples,
                 image.first_resident_level};
    for (uint64_t i = 0; i < count; ++i) writer.write(result.texels, i, reader.read(image.texels, i, opaque));
    return result;
}

Image with_mip_levels(Image image) {
    if (image.levels != 1 || image.texels.size() != byte_size(image) || image.texels.empty()) return image;
    image.levels = static_cast<uint32_t>(std::bit_width(std::max({image.width, image.height, image.depth})));
    image.texels.resize(byte_size(image));
    uint64_t first_above = 0;
    for (uint32_t level = 1; level < image.levels; ++level) {
        append_level(image, level, first_above);
        first_above += texel_count(image, level - 1);
    }
    return image;
}

}  // namespace umber
