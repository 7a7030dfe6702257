#include "tools/cli/npy.h"

#include <charconv>
#include <cstring>

#include "backends/device/values.h"
#include "ir/support/format.h"
#include "tools/cli/failure.h"

namespace umber::cli {
namespace {

using ir::TypeKind;
using reflect::Type;

constexpr std::string_view kMagic = "\x93NUMPY";

struct Array {
    std::string scalar;  ///< Such as `f4`. Empty for records.
    std::vector<uint64_t> shape;
    std::string_view data;
};

/// The text that follows a key in the header, which is a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
    const size_t at = header.rfind(format("'{}':", key));
    if (at == std::string_view::npos) return "";
    return header.substr(std::min(header.find_first_not_of(' ', at + key.size() + 3), header.size()));
}

Array decode(const std::string& path, std::string_view file) {
    if (!file.starts_with(kMagic) || file.size() < 12) throw bad_file(path, "it is not a NumPy array");
    const size_t start = file[6] == 1 ? 10 : 12;
    const uint64_t length = load_bits(reinterpret_cast<const uint8_t*>(&file[8]), start - 8);
    const std::string_view header = file.substr(start, length);
    const std::string_view type = value_of(header, "descr");
    const std::string_view shape = value_of(header, "shape");
    if (header.size() < length || type.size() < 5 || !shape.starts_with('(')) {
        throw bad_file(path, "its header is damaged");
    }
    if (header.find("'>") != std::string_view::npos || !value_of(header, "fortran_order").starts_with("False")) {
        throw bad_file(path, "the array must be little-endian and in C order");
    }

    Array array{.data = file.substr(start + length)};
    if (type.starts_with('[')) return array;
    array.scalar = type.substr(2, 2);
    if (type[4] != '\'' || std::strchr("fiub", type[2]) == nullptr || type[3] < '1' || type[3] > '8') {
        throw bad_file(path, "the array does not hold integers or floats");
    }
    auto size = static_cast<uint64_t>(type[3] - '0');
    for (const std::string_view word : split_words(shape.substr(0, shape.find(')')))) {
        uint64_t& extent = array.shape.emplace_back();
        if (std::from_chars(word.begin(), word.end(), extent).ec != std::errc() ||
            __builtin_mul_overflow(size, extent, &size)) {
            throw bad_file(path, "its header is damaged");
        }
    }
    if (size != array.data.size()) {
        throw bad_file(path, format("its shape needs {} bytes, but it holds {}", size, array.data.size()));
    }
    return array;
}

std::string encode(const Array& array) {
    std::string header = format("{{'descr': '{}{}', 'fortran_order': False, 'shape': (",
                                array.scalar.ends_with('1') ? '|' : '<', array.scalar);
    for (const uint64_t extent : array.shape) header += format("{}, ", extent);
    header += "), }";
    header.append(63 - (header.size() + 10) % 64, ' ') += '\n';
    return format("{}\x01{}{}{}", kMagic, '\0', static_cast<char>(header.size()), static_cast<char>(header.size() >> 8))
        .append(header)
        .append(array.data);
}

std::string_view text_of(const Bytes& bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// A type as nested arrays of one scalar, which may have padding between them.
class Grid {
public:
    Grid(List<Type> types, uint32_t type) {
        for (; types[type].kind >= TypeKind::Vector && types[type].kind <= TypeKind::UnsizedArray;
             type = types[type].element) {
            shape.push_back(types[type].count);
            strides_.push_back(types[type].stride);
        }
        leaf = &types[type];
    }

    bool has_structs() const { return !leaf->members.empty(); }
    bool is_slice() const { return !shape.empty() && shape.front() == 0; }
    uint64_t outer_stride() const { return strides_.front(); }

    std::string scalar() const {
        const char kind = leaf->kind == TypeKind::Float ? 'f' : leaf->kind == TypeKind::Signed ? 'i' : 'u';
        return format("{}{}", kind, leaf->size);
    }

    /// For a slice whose length is still 0, the scalars in one element.
    uint64_t scalar_count() const {
        uint64_t count = 1;
        for (const uint64_t extent : shape) count *= std::max<uint64_t>(extent, 1);
        return count;
    }

    uint64_t offset_of(uint64_t index) const {
        uint64_t offset = 0;
        for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
            offset += index % shape[axis] * strides_[axis];
        return offset;
    }

    const Type* leaf;
    std::vector<uint64_t> shape;

private:
    std::vector<uint64_t> strides_;
};

std::string scalar_of(const FormatInfo& info) {
    const bool is_signed = info.channel == Channel::Signed || info.channel == Channel::Snorm;
    return format("{}{}", info.channel == Channel::Float ? 'f' : is_signed ? 'i' : 'u', info.channel_bytes());
}

/// The first in the table, which puts normalised formats before integer ones.
std::optional<ir::ImageFormat> format_for(const std::string& scalar, uint64_t channels) {
    for (size_t i = 1; i < std::size(kFormatTable); ++i) {
        if (is_packed(static_cast<ir::ImageFormat>(i))) continue;
        if (kFormatTable[i].channels == channels && scalar_of(kFormatTable[i]) == scalar) {
            return static_cast<ir::ImageFormat>(i);
        }
    }
    return std::nullopt;
}

/// Fills each texel up with the rest of (0, 0, 0, 1).
Bytes widen(std::string_view data, uint64_t channels, ir::ImageFormat format) {
    const Bytes blank = convert({.format = ir::ImageFormat::R32f, .texels = Bytes(4)}, format).texels;
    const uint64_t given_bytes = channels * format_info(format).channel_bytes();
    Bytes texels;
    for (; !data.empty(); data.remove_prefix(given_bytes)) {
        texels.insert(texels.end(), blank.begin(), blank.end());
        std::memcpy(&texels[texels.size() - blank.size()], data.data(), given_bytes);
    }
    return texels;
}

}  // namespace

Bytes npy_to_buffer(const std::string& path, std::string_view file, List<Type> types, uint32_t type) {
    const Array array = decode(path, file);
    Grid grid(types, type);
    if (grid.has_structs() || array.scalar.empty() || (array.scalar == "u1" && grid.scalar() != "u1")) {
        return {array.data.begin(), array.data.end()};
    }
    if (array.scalar != grid.scalar()) {
        throw bad_file(path, format("it holds `{}`, but `{}` needs `{}`; convert it with `.astype('{}')`", array.scalar,
                                    types[type].name, grid.scalar(), grid.scalar()));
    }
    const uint64_t count = array.data.size() / grid.leaf->size;
    const uint64_t unit = grid.scalar_count();
    if (grid.is_slice() ? count % unit != 0 : count != unit) {
        throw bad_file(path, format("its {} numbers do not make up a `{}`", count, types[type].name));
    }
    Bytes bytes(grid.is_slice() ? count / unit * grid.outer_stride() : types[type].size);
    if (grid.is_slice()) grid.shape.front() = count / unit;
    for (uint64_t i = 0; i < count; ++i) {
        std::memcpy(&bytes[grid.offset_of(i)], &array.data[i * grid.leaf->size], grid.leaf->size);
    }
    return bytes;
}

std::string buffer_to_npy(const Bytes& bytes, List<Type> types, uint32_t type) {
    Grid grid(types, type);
    if (grid.has_structs()) return encode({"u1", {bytes.size()}, text_of(bytes)});
    uint64_t count = grid.scalar_count();
    if (grid.is_slice()) {
        grid.shape.front() = bytes.size() / grid.outer_stride();
        count *= grid.shape.front();
    }
    std::string data;
    for (uint64_t i = 0; i < count; ++i) data += text_of(bytes).substr(grid.offset_of(i), grid.leaf->size);
    return encode({grid.scalar(), grid.shape, data});
}

Image npy_to_image(const std::string& path, std::string_view file) {
    Array array = decode(path, file);
    if (array.shape.size() == 2) array.shape.push_back(1);
    if (array.shape.size() == 3) array.shape.insert(array.shape.begin(), 1);
    if (array.shape.size() != 4 || array.shape[3] > 4 || array.data.empty()) {
        throw bad_file(path, "an image has the shape ([layers,] rows, columns[, channels]), with 1 to 4 channels");
    }
    const uint64_t channels = array.shape[3];
    std::optional<ir::ImageFormat> chosen = format_for(array.scalar, channels);
    if (!chosen) chosen = format_for(array.scalar, 4);
    if (!chosen) throw bad_file(path, format("no image holds `{}`; convert it with `.astype('f4')`", array.scalar));
    return {.format = *chosen,
            .width = static_cast<uint32_t>(array.shape[2]),
            .height = static_cast<uint32_t>(array.shape[1]),
            .layers = static_cast<uint32_t>(array.shape[0]),
            .texels = widen(array.data, channels, *chosen)};
}

std::string image_to_npy(const Image& image) {
    if (is_packed(image.format)) {
        const bool is_integer = format_info(image.format).is_integer();
        return image_to_npy(convert(image, is_integer ? ir::ImageFormat::Rgba32ui : ir::ImageFormat::Rgba32f));
    }
    const FormatInfo& info = format_info(image.format);
    Array array{scalar_of(info),
                {image.height, image.width, info.channels},
                text_of(image.texels).substr(0, texel_count(image, 0) * info.bytes)};
    const uint64_t layers = uint64_t{image.layers} * image.depth;
    if (layers > 1) array.shape.insert(array.shape.begin(), layers);
    return encode(array);
}

}  // namespace umber::cli
