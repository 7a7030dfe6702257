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
    explicit TexelCodec(ir::ImageFormat format) : info_(format_info(format)), width_(8 * info_.channel_bytes()) {}

    /// Takes an 8-bit normalised channel for the number that it stores.
    void ignore_normalization() {
        if (width_ == 8 && info_.channel == Channel::Unorm) info_.channel = Channel::Unsigned;
        if (width_ == 8 && info_.channel == Channel::Snorm) info_.channel = Channel::Signed;
    }

    Texel read(const Bytes& texels, uint64_t index, double opaque = 1) const {
        Texel texel{0, 0, 0, opaque};
        for (uint64_t c = 0; c < info_.channels; ++c) {
            texel[c] = decode(load_bits(&texels[index * info_.bytes + c * width_ / 8], width_ / 8));
        }
        return texel;
    }

    void write(Bytes& texels, uint64_t index, const Texel& texel) const {
        for (uint64_t c = 0; c < info_.channels; ++c) {
            store_bits(&texels[index * info_.bytes + c * width_ / 8], width_ / 8, encode(texel[c]));
        }
    }

private:
    bool is_signed() const { return info_.channel == Channel::Signed || info_.channel == Channel::Snorm; }
    double highest() const { return static_cast<double>(ir::width_mask(is_signed() ? width_ - 1 : width_)); }

    double decode(uint64_t bits) const {
        if (info_.channel == Channel::Float) return ir::float_value(bits, width_);
        const double number =
            is_signed() ? static_cast<double>(ir::sign_extend(bits, width_)) : static_cast<double>(bits);
        return info_.is_integer() ? number : std::max(number / highest(), -1.0);
    }

    uint64_t encode(double value) const {
        if (info_.channel == Channel::Float) return ir::float_bits(value, width_);
        if (std::isnan(value)) return 0;
        const double lowest = !is_signed() ? 0 : info_.is_integer() ? -highest() - 1 : -highest();
        return static_cast<uint64_t>(
            std::llround(std::clamp(info_.is_integer() ? value : value * highest(), lowest, highest())));
    }

    FormatInfo info_;
    uint32_t width_;
};

}  // namespace umber
