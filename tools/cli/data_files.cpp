#include "tools/cli/data_files.h"

#include <algorithm>
#include <cctype>

#include "ir/support/format.h"
#include "tools/cli/npy.h"
#include "tools/cli/png.h"
#include "tools/lib/files.h"

namespace umber::cli {

bool has_extension(std::string_view path, std::string_view extension) {
    const auto is_same = [](char wanted, unsigned char found) { return wanted == std::tolower(found); };
    return path.size() >= extension.size() && std::equal(extension.rbegin(), extension.rend(), path.rbegin(), is_same);
}

bool is_picture(std::string_view path) {
    return has_extension(path, ".png") || has_extension(path, ".jpg") || has_extension(path, ".jpeg");
}

std::string read_data(Session& session, const std::string& path) {
    FileContents contents = read_file(path, kMaxDataBytes);
    if (contents.error != 0) throw cannot_read(path, contents.error);
    session.outputs.protect(path);
    return std::move(contents.bytes);
}

std::string encode_image(const std::string& path, const Image& image) {
    if (has_extension(path, ".png")) return encode_png(path, image);
    if (is_picture(path)) throw bad_usage(format("cannot write `{}` as JPEG", path), "name a `.png` file");
    if (has_extension(path, ".npy")) return image_to_npy(image);
    return {image.texels.begin(), image.texels.end()};
}

}  // namespace umber::cli
