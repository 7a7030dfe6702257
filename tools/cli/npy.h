// NumPy's array files.
#pragma once

#include <string>
#include <string_view>

#include "tools/lib/runner.h"

namespace umber::cli {

// `path` names the file in a `Failure`.

/// Lays the array's numbers out as `type` needs, if that is made of one kind of scalar, which must be the array's.
/// Otherwise, and for an array of bytes or records, gives the array's data as it is.
Bytes npy_to_buffer(const std::string& path, std::string_view file, List<reflect::Type> types, uint32_t type);
/// The reverse, with a dimension for each level of the type. A type with structs in it gives an array of bytes.
std::string buffer_to_npy(const Bytes& bytes, List<reflect::Type> types, uint32_t type);

/// The shape is (rows, columns), (rows, columns, channels) or (layers, rows, columns, channels).
Image npy_to_image(const std::string& path, std::string_view file);
std::string image_to_npy(const Image& image);

}  // namespace umber::cli
