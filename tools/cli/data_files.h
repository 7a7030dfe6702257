// The files that hold buffers and images. Their extensions may be in capitals.
#pragma once

#include <string>
#include <string_view>

#include "backends/device/data.h"
#include "tools/cli/session.h"

namespace umber::cli {

inline constexpr uint64_t kMaxDataBytes = uint64_t{2} << 30;

/// `extension` is in lower case, with its dot.
bool has_extension(std::string_view path, std::string_view extension);
/// PNG or JPEG.
bool is_picture(std::string_view path);

/// Reads a file of data, and keeps outputs from replacing it.
std::string read_data(Session& session, const std::string& path);
/// The file's extension decides between PNG, NumPy and raw texels.
std::string encode_image(const std::string& path, const Image& image);

}  // namespace umber::cli
