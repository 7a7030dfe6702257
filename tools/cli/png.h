#pragma once

#include <string>
#include <string_view>

#include "tools/lib/runner.h"

namespace umber::cli {

inline constexpr uint64_t kMaxPicturePixels = uint64_t{1} << 28;

/// Reads a PNG or JPEG as `Rgba8`, or `Rgba16` if it has that depth. `path` names it in a `Failure`.
Image decode_picture(const std::string& path, std::string_view bytes);
/// The first level in 8 bits, with its layers or slices one below the other. One channel becomes grey.
std::string encode_png(const std::string& path, const Image& image);

}  // namespace umber::cli
