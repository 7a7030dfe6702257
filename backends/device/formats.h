// What `ir/image_formats.def` says about each format, and the sizes that follow from it.
#pragma once

#include <algorithm>
#include <string_view>

#include "backends/device/data.h"

namespace umber {

enum class Channel : uint8_t { Float, Unorm, Snorm, Unsigned, Signed };

struct FormatInfo {
    std::string_view name;
    Channel channel;
    uint32_t channels;
    uint32_t bytes;  ///< Of a texel.

    uint32_t channel_bytes() const { return bytes / channels; }
    bool is_integer() const { return channel == Channel::Unsigned || channel == Channel::Signed; }
};

inline constexpr FormatInfo kFormatTable[] = {
    {"unknown", Channel::Unorm, 1, 1},
#define UMBER_IMAGE_FORMAT(Name, text, channel, channels, bytes) {text, Channel::channel, channels, bytes},
#include "ir/image_formats.def"
};

constexpr const FormatInfo& format_info(ir::ImageFormat format) { return kFormatTable[static_cast<uint8_t>(format)]; }

/// Whether the channels share one word, the first in its lowest bits, rather than having whole bytes each.
constexpr bool is_packed(ir::ImageFormat format) {
    using enum ir::ImageFormat;
    return format == R11fG11fB10f || format == Rgb10A2 || format == Rgb10a2ui;
}

constexpr uint32_t channel_bits(ir::ImageFormat format, uint32_t channel) {
    if (format == ir::ImageFormat::R11fG11fB10f) return channel < 2 ? 11 : 10;
    if (is_packed(format)) return channel < 3 ? 10 : 2;
    return 8 * format_info(format).bytes / format_info(format).channels;
}

constexpr uint32_t extent_at(uint32_t extent, uint32_t level) { return std::max(level < 32 ? extent >> level : 0, 1U); }

/// Of one level, with all its layers and samples. Saturates far above any size that memory could hold.
inline uint64_t texel_count(const Image& image, uint32_t level) {
    uint64_t count = uint64_t{image.layers} * image.samples;
    for (const uint32_t extent : {image.width, image.height, image.depth}) {
        const uint64_t factor = extent_at(extent, level);
        count = std::min(count, (uint64_t{1} << 52) / factor) * factor;
    }
    return count;
}

inline uint64_t byte_size(const Image& image) {
    uint64_t count = 0;
    for (uint32_t level = 0; level < std::min(image.levels, 32U); ++level) count += texel_count(image, level);
    return count * format_info(image.format).bytes;
}

}  // namespace umber
