#include "tools/lib/runner/defaults.h"

#include <cmath>
#include <numbers>

#include "backends/device/formats.h"
#include "ir/support/format.h"
#include "tools/lib/runner.h"

namespace umber::runner {
namespace {

using ir::TypeKind;
using Vector = std::array<double, 4>;
using Matrix = std::array<Vector, 4>;  // Columns.

// The camera looks at the origin with y up, from far enough to see the whole of the unit sphere.
constexpr Vector kEye{1.8, 1.4, 2.6, 1};
constexpr double kFieldOfView = std::numbers::pi / 4;
constexpr double kNear = 0.1;
constexpr double kFar = 100;
constexpr Matrix kIdentity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

Matrix view() {
    const double distance = std::hypot(kEye[0], kEye[1], kEye[2]);
    const double x = kEye[0] / distance;
    const double y = kEye[1] / distance;
    const double z = kEye[2] / distance;
    const double level = std::hypot(x, z);
    // The rows are the camera's right, up and back.
    return {{{z / level, -x * y / level, x, 0},
             {0, level, y, 0},
             {-x / level, -z * y / level, z, 0},
             {0, 0, -distance, 1}}};
}

/// Into Vulkan's clip space, where y points down and depth runs from 0 to 1. The field of view spans the shorter side.
Matrix projection(double width, double height) {
    const double scale = std::min(width, height) / std::tan(kFieldOfView / 2);
    const double depth = kFar / (kNear - kFar);
    return {{{scale / width, 0, 0, 0}, {0, -scale / height, 0, 0}, {0, 0, depth, -1}, {0, 0, kNear * depth, 0}}};
}

Matrix product(const Matrix& left, const Matrix& right) {
    Matrix result{};
    for (size_t column = 0; column < 4; ++column) {
        for (size_t row = 0; row < 4; ++row) {
            for (size_t k = 0; k < 4; ++k) result[column][row] += left[k][row] * right[column][k];
        }
    }
    return result;
}

class UsualFields {
public:
    UsualFields(List<reflect::Type> types, double width, double height)
        : types_(types), width_(width), height_(height) {}

    void visit(const std::string& path, const reflect::Type& type) {
        for (const reflect::Type::Member& member : type.members) {
            if (type.kind == TypeKind::Struct) visit(path + "." + member.name, types_[member.type]);
        }
        const std::string_view name = std::string_view(path).substr(path.rfind('.') + 1);
        if (type.kind == TypeKind::Vector) visit_vector(path, name, type);
        if (type.kind == TypeKind::Matrix) visit_matrix(path, name, type);
    }

    std::vector<std::string> take_settings() { return std::move(settings_); }

private:
    void visit_vector(const std::string& path, std::string_view name, const reflect::Type& type) {
        const reflect::Type& lane = types_[type.element];
        if (name == "resolution" && lane.kind != TypeKind::Bool) add(path, {{{width_, height_, 1, 1}}}, 1, type.count);
        if (name == "eye" && lane.kind == TypeKind::Float) add(path, {{kEye}}, 1, type.count);
    }

    void visit_matrix(const std::string& path, std::string_view name, const reflect::Type& type) {
        const uint32_t rows = types_[type.element].count;
        if (name == "model") add(path, kIdentity, type.count, rows);
        if (name == "view") add(path, view(), type.count, rows);
        if (name == "projection") add(path, projection(width_, height_), type.count, rows);
        if (name == "view_proj") add(path, product(projection(width_, height_), view()), type.count, rows);
    }

    void add(const std::string& path, const Matrix& value, uint32_t columns, uint32_t rows) {
        std::string setting = path + "=";
        for (uint32_t i = 0; i < columns * rows; ++i) setting += format(" {}", value[i / rows][i % rows]);
        settings_.push_back(std::move(setting));
    }

    List<reflect::Type> types_;
    double width_;
    double height_;
    std::vector<std::string> settings_;
};

}  // namespace

std::vector<std::string> default_settings(const reflect::EntryPoint& entry, const reflect::Resource& buffer,
                                          uint32_t width, uint32_t height) {
    UsualFields fields(entry.types, std::max(width, 1U), std::max(height, 1U));
    // No field of a larger buffer is looked at: it is no camera, and might have billions.
    constexpr uint64_t kMaxBytes = 65536;
    if (entry.types[buffer.type].size <= kMaxBytes) fields.visit(buffer.name, entry.types[buffer.type]);
    return fields.take_settings();
}

Image default_texture(const ir::ImageShape& shape) {
    const uint32_t layers = shape.dimension == ir::ImageDimension::Cube ? 6 : 1;
    if (shape.is_depth) return {.format = ir::ImageFormat::R8, .layers = layers, .texels = Bytes(layers, 255)};

    constexpr uint32_t kSquaresPerSide = 8;
    const uint32_t side = shape.dimension == ir::ImageDimension::D2 ? 256 : 32;
    Image image{.width = side,
                .height = shape.dimension == ir::ImageDimension::D1 ? 1 : side,
                .depth = shape.dimension == ir::ImageDimension::D3 ? side : 1,
                .layers = layers};
    const uint32_t square = side / kSquaresPerSide;
    for (uint64_t i = 0; i < texel_count(image, 0); ++i) {
        const uint64_t parity = i % side / square + i / side % side / square + i / side / side % image.depth / square;
        const uint8_t grey = parity % 2 == 0 ? 230 : 100;
        image.texels.insert(image.texels.end(), {grey, grey, grey, 255});
    }
    return with_mip_levels(std::move(image));
}

}  // namespace umber::runner
