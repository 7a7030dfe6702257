// The size and format that a parameter gives to the texels of a file.
#pragma once

#include <vector>

#include "backends/device/data.h"
#include "backends/reflect/interface.h"

namespace umber::cli {

/// Gives `image` the size `WIDTH[xHEIGHT[xCOUNT]]`, where the count is of slices, of layers or of samples as `shape`
/// has them. A multisampled array takes it for four samples to a layer.
void set_size(Image& image, std::vector<uint32_t> size, const ir::ImageShape& shape);
/// A picture of squares, one below the other, holds the faces of a cube or the slices of a volume.
std::vector<uint32_t> natural_size(const Image& image, const ir::ImageShape& shape);
/// A storage image has its own format. For a texture, the size of a texel decides.
ir::ImageFormat raw_format(const reflect::Resource& resource, ir::TypeKind texel, uint64_t texel_bytes);
/// The format of the pixels in a buffer that is saved as a picture. Throws `Failure`.
ir::ImageFormat pixel_format(const reflect::EntryPoint& entry, const reflect::Resource& buffer);

}  // namespace umber::cli
