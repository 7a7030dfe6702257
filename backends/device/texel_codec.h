#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "backends/device/formats.h"
#include "ir/scalar_bits.h"

namespace umber {

/// Doubles hold every channel of every format exactly.
using Texel = std::array<double, 4>;

/// How the channels of a format are read and written.
class TexelCodec {
public:
    explicit TexelCodec(ir::ImageFormat format) : format_(format), info_(format_info(format)) {}

    /// Takes an 8-bit normalised channel for the number that it stores.
    void ignore_normalization() {
        if (channel_bits(format_, 0) != 8) return;
        if (info_.channel == Channel::Unorm) info_.channel = Channel::Unsigned;
        if (info_.channel == Channel::Snorm) info_.channel = Channel::Signed;
    }

    Texel read(const Bytes& texels, uint64_t index, double opaque = 1) const {
        Texel texel{0, 0, 0, opaque};
        for (uint32_t c = 0, first_bit = 0; c < info_.channels; first_bit += channel_bits(format_, c++)) {
            const uint32_t width = channel_bits(format_, c), shift = first_bit % 8;
            const uint64_t bits = load_bits(&texels[index * info_.bytes + first_bit / 8], (shift + width + 7) / 8);
            texel[c] = decode(bits >> shift & ir::width_mask(width), width);
        }
        return texel;
    }

    void write(Bytes& texels, uint64_t index, const Texel& texel) const {
        std::array<uint64_t, 2> words{};
        for (uint32_t c = 0, first_bit = 0; c < info_.channels; first_bit += channel_bits(format_, c++)) {
            const uint32_t width = channel_bits(format_, c);
            words[first_bit / 64] |= (encode(texel[c], width) & ir::width_mask(width)) << first_bit % 64;
        }
        std::memcpy(&texels[index * info_.bytes], words.data(), info_.bytes);
    }

private:
    /// A float of 10 or 11 bits is an f16 without its sign and its lowest bits.
    static constexpr uint32_t kUnsignedHalfBits = 15;

    bool is_signed() const { return info_.channel == Channel::Signed || info_.channel == Channel::Snorm; }
    double highest(uint32_t width) const {
        return static_cast<double>(ir::width_mask(is_signed() ? width - 1 : width));
    }

    double decode(uint64_t bits, uint32_t width) const {
        if (info_.channel == Channel::Float) {
            return width < 16 ? ir::float_value(bits << (kUnsignedHalfBits - width), 16) : ir::float_value(bits, width);
        }
        const double number =
            is_signed() ? static_cast<double>(ir::sign_extend(bits, width)) : static_cast<double>(bits);
        return info_.is_integer() ? number : std::max(number / highest(width), -1.0);
    }

    uint64_t encode(double value, uint32_t width) const {
        if (info_.channel == Channel::Float) {
            if (width >= 16) return ir::float_bits(value, width);
            return value <= 0 ? 0 : ir::float_bits(value, 16) >> (kUnsignedHalfBits - width);
        }
        if (std::isnan(value)) return 0;
        const double most = highest(width), lowest = !is_signed() ? 0 : info_.is_integer() ? -most - 1 : -most;
        return static_cast<uint64_t>(std::llround(std::clamp(info_.is_integer() ? value : value * most, lowest, most)));
    }

    ir::ImageFormat format_;
    FormatInfo info_;
};

}  // namespace umber
