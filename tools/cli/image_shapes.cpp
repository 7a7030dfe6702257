#include "tools/cli/image_shapes.h"

#include <algorithm>

#include "ir/support/format.h"
#include "tools/cli/failure.h"

namespace umber::cli {

using ir::ImageDimension;
using ir::ImageFormat;
using ir::TypeKind;

void set_size(Image& image, std::vector<uint32_t> size, const ir::ImageShape& shape) {
    if (size.size() < 2) size.push_back(1);
    if (size.size() < 3) size.push_back(shape.dimension == ImageDimension::Cube ? 6 : 1);
    image.width = size[0];
    image.height = size[1];
    image.depth = shape.dimension == ImageDimension::D3 ? size[2] : 1;
    image.samples = !shape.is_multisampled ? 1 : shape.is_array ? 4 : size[2];
    image.layers = shape.dimension == ImageDimension::D3 ? 1 : size[2] / std::max(image.samples, 1U);
}

std::vector<uint32_t> natural_size(const Image& image, const ir::ImageShape& shape) {
    const bool has_squares = shape.dimension == ImageDimension::D3 || shape.dimension == ImageDimension::Cube;
    const bool is_strip = has_squares && image.layers == 1 && image.height % image.width == 0;
    if (is_strip) return {image.width, image.width, image.height / image.width};
    return {image.width, image.height, image.layers};
}

ImageFormat raw_format(const reflect::Resource& resource, TypeKind texel, uint64_t texel_bytes) {
    if (resource.image.format != ImageFormat::Unknown) return resource.image.format;
    if (resource.image.is_depth) return ImageFormat::R32f;
    if (texel == TypeKind::Unsigned) return texel_bytes == 4 ? ImageFormat::R32ui : ImageFormat::Rgba32ui;
    if (texel == TypeKind::Signed) return texel_bytes == 4 ? ImageFormat::R32i : ImageFormat::Rgba32i;
    return texel_bytes == 4 ? ImageFormat::Rgba8 : ImageFormat::Rgba32f;
}

ImageFormat pixel_format(const reflect::EntryPoint& entry, const reflect::Resource& buffer) {
    const reflect::Type& type = entry.types[buffer.type];
    if (type.kind == TypeKind::Array || type.kind == TypeKind::UnsizedArray) {
        const std::string& pixel = entry.types[type.element].name;
        if (pixel == "vec4") return ImageFormat::Rgba32f;
        if (pixel == "f32" && type.stride == 4) return ImageFormat::R32f;
        if (pixel == "u32" && type.stride == 4) return ImageFormat::Rgba8;
    }
    throw bad_usage(format("`{}: {}` cannot be saved as a picture", buffer.name, type.name),
                    "a picture is an array of `vec4`, of `f32` for grey, or of `u32` for packed RGBA");
}

}  // namespace umber::cli
