#include "tools/cli/png.h"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <cerrno>
#include <climits>

#include "ir/support/format.h"
#include "tools/cli/failure.h"
#include "tools/lib/runner.h"

namespace umber::cli {

Image decode_picture(const std::string& path, std::string_view bytes) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
    int width = 0;
    int height = 0;
    int channels = 0;
    if ((!bytes.starts_with("\x89PNG") && !bytes.starts_with("\xff\xd8")) ||
        stbi_info_from_memory(data, size, &width, &height, &channels) == 0) {
        throw bad_file(path, "it is not a PNG or JPEG picture");
    }
    const bool is_deep = stbi_is_16_bit_from_memory(data, size) != 0;
    Image image{.format = is_deep ? ir::ImageFormat::Rgba16 : ir::ImageFormat::Rgba8,
                .width = static_cast<uint32_t>(width),
                .height = static_cast<uint32_t>(height)};
    if (texel_count(image, 0) > kMaxPicturePixels) {
        throw bad_file(path, format("it has more than {} pixels", kMaxPicturePixels));
    }

    const std::unique_ptr<void, void (*)(void*)> pixels(
        is_deep ? static_cast<void*>(stbi_load_16_from_memory(data, size, &width, &height, &channels, 4))
                : stbi_load_from_memory(data, size, &width, &height, &channels, 4),
        stbi_image_free);
    if (!pixels) throw bad_file(path, "the picture is damaged");
    const auto* first = static_cast<const uint8_t*>(pixels.get());
    image.texels.assign(first, first + byte_size(image));
    return image;
}

std::string encode_png(const std::string& path, const Image& image) {
    if (texel_count(image, 0) > kMaxPicturePixels) throw cannot_write(path, EFBIG);
    const bool is_grey = format_info(image.format).channels == 1;
    const Image pixels = convert(image, is_grey ? ir::ImageFormat::R8 : ir::ImageFormat::Rgba8);
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), static_cast<size_t>(size));
    };
    std::string bytes;
    const auto rows = static_cast<int>(image.height * image.depth * image.layers);
    if (stbi_write_png_to_func(append, &bytes, static_cast<int>(image.width), rows, is_grey ? 1 : 4,
                               pixels.texels.data(), 0) == 0) {
        throw std::bad_alloc();
    }
    return bytes;
}

}  // namespace umber::cli
