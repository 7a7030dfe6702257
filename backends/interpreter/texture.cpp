#include "backends/interpreter/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "backends/device/check_job.h"
#include "backends/device/texel_codec.h"
#include "ir/images.h"
#include "ir/support/format.h"

namespace umber::interpreter {
namespace {

using Position = std::array<double, 3>;

constexpr uint64_t kMaxImageBytes = uint64_t{1} << 31;
/// Far beyond where an f32 can tell one texel from the next.
constexpr double kFarthestTexel = 0x1p52;

/// A NaN counts as zero.
double clamp_number(double value, double low, double high) {
    return std::clamp(std::isnan(value) ? 0 : value, low, high);
}

TexelBits to_bits(const Image& image, const Texel& texel) {
    const bool is_integer = format_info(image.format).is_integer();
    TexelBits bits;
    for (size_t c = 0; c < 4; ++c) {
        bits[c] = is_integer ? static_cast<uint32_t>(static_cast<int64_t>(texel[c]))
                             : std::bit_cast<uint32_t>(static_cast<float>(texel[c]));
    }
    return bits;
}

struct Level {
    Level(const Image& image, uint32_t level)
        : size{extent_at(image.width, level), extent_at(image.height, level), extent_at(image.depth, level)} {
        for (uint32_t above = 0; above < level; ++above) first += texel_count(image, above);
    }

    uint64_t index(const TexelCoordinate& at, int64_t layer) const {
        return first + static_cast<uint64_t>(((layer * size[2] + at[2]) * size[1] + at[1]) * size[0] + at[0]);
    }

    TexelCoordinate size;
    uint64_t first = 0;
};

/// How a face of a cube lies in space: the axis that its columns, its rows and its normal each follow, and which way.
struct CubeFace {
    std::array<uint32_t, 3> axes;
    Position signs;

    Position from_space(const Position& direction) const {
        return {direction[axes[0]] * signs[0], direction[axes[1]] * signs[1], direction[axes[2]] * signs[2]};
    }
    Position to_space(const Position& local) const {
        Position direction{};
        for (size_t i = 0; i < 3; ++i) direction[axes[i]] = local[i] * signs[i];
        return direction;
    }
};

constexpr CubeFace kCubeFaces[] = {
    {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
    {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

/// In a tie, z wins over y and y over x.
uint32_t face_towards(const Position& direction) {
    uint32_t axis = 2;
    if (std::abs(direction[1]) > std::abs(direction[axis])) axis = 1;
    if (std::abs(direction[0]) > std::abs(direction[axis])) axis = 0;
    return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

Position position_of(const Coordinate& at) { return {at[0], at[1], at[2]}; }

int64_t wrap(int64_t texel, int64_t size, Addressing addressing) {
    if (addressing == Addressing::Clamp) return std::clamp<int64_t>(texel, 0, size - 1);
    const int64_t period = addressing == Addressing::Mirror ? 2 * size : size;
    const int64_t within = (texel % period + period) % period;
    return within < size ? within : period - 1 - within;
}

bool passes(Comparison comparison, double reference, double depth) {
    switch (comparison) {
        case Comparison::Never: return false;
        case Comparison::Less: return reference < depth;
        case Comparison::Equal: return reference == depth;
        case Comparison::LessEqual: return reference <= depth;
        case Comparison::Greater: return reference > depth;
        case Comparison::NotEqual: return reference != depth;
        case Comparison::GreaterEqual: return reference >= depth;
        case Comparison::Always: break;
    }
    return true;
}

bool is_linear(const Lookup& lookup) {
    return lookup.sampler.filter == Filter::Linear && !format_info(lookup.image.format).is_integer() &&
           (!lookup.shape.is_depth || lookup.reference);
}

/// One sample: the weighted sum of the texels around a coordinate, in one or two levels.
class Footprint {
public:
    explicit Footprint(const Lookup& lookup)
        : image_(lookup.image),
          shape_(lookup.shape),
          sampler_(lookup.sampler),
          codec_(lookup.image.format),
          reference_(lookup.reference),
          offset_(lookup.offset),
          position_(position_of(lookup.at)) {
        const uint32_t faces = is_cube(shape_) ? ir::kCubeFaces : 1;
        if (shape_.is_array) {
            const uint32_t last = image_.layers / faces - 1;
            layer_ = faces * std::llrint(clamp_number(lookup.at[spatial_lanes(shape_)], 0, last));
        }
        if (!is_cube(shape_)) return;
        face_ = face_towards(position_);
        const auto [s, t, major] = kCubeFaces[face_].from_space(position_);
        position_ = {clamp_number(s / major, -1, 1) / 2 + 0.5, clamp_number(t / major, -1, 1) / 2 + 0.5, 0};
    }

    Texel nearest(uint32_t level) const { return nearest(Level(image_, level)); }

    Texel blend(double level) {
        const auto finer = static_cast<uint32_t>(level);
        const double fraction = level - finer;
        add_level(Level(image_, finer), 1 - fraction);
        if (fraction > 0) add_level(Level(image_, finer + 1), fraction);
        return sum_;
    }

    /// One of the four texels of level 0 around the coordinate. Bit 0 of `corner` says right, and bit 1 down.
    Texel corner(uint32_t corner) {
        const Level level(image_, 0);
        TexelCoordinate at{};
        for (uint32_t axis = 0; axis < 2; ++axis) {
            at[axis] = static_cast<int64_t>(std::floor(in_texels(level, axis) - 0.5)) + (corner >> axis & 1);
        }
        sum_ = {};
        add_texel(level, at, 1);
        return sum_;
    }

private:
    double in_texels(const Level& level, uint32_t axis) const {
        return clamp_number(position_[axis] * static_cast<double>(level.size[axis]), -kFarthestTexel, kFarthestTexel) +
               static_cast<double>(offset_[axis]);
    }

    Texel nearest(const Level& level) const {
        const Addressing addressing = is_cube(shape_) ? Addressing::Clamp : sampler_.addressing;
        TexelCoordinate at{};
        for (uint32_t axis = 0; axis < axis_count(shape_); ++axis) {
            at[axis] = wrap(static_cast<int64_t>(std::floor(in_texels(level, axis))), level.size[axis], addressing);
        }
        return read(level.index(at, layer_ + face_));
    }

    void add_level(const Level& level, double level_weight) {
        const uint32_t axes = axis_count(shape_);
        for (uint32_t corner = 0; corner < 1U << axes; ++corner) {
            TexelCoordinate at{};
            double weight = level_weight;
            for (uint32_t axis = 0; axis < axes; ++axis) {
                const double exact = in_texels(level, axis) - 0.5;
                const double low = std::floor(exact);
                const bool is_high = (corner >> axis & 1) != 0;
                at[axis] = static_cast<int64_t>(low) + (is_high ? 1 : 0);
                weight *= is_high ? exact - low : 1 - (exact - low);
            }
            if (weight != 0) add_texel(level, at, weight);  // An infinite neighbour must not make a NaN.
        }
    }

    void add_texel(const Level& level, TexelCoordinate at, double weight) {
        if (is_cube(shape_)) return add_cube_texel(level, at, weight);
        for (uint32_t axis = 0; axis < axis_count(shape_); ++axis) {
            at[axis] = wrap(at[axis], level.size[axis], sampler_.addressing);
        }
        add(level.index(at, layer_), weight);
    }

    /// A texel past an edge is on the next face. Past a corner there is none, and the three that meet there stand in.
    void add_cube_texel(const Level& level, const TexelCoordinate& at, double weight) {
        const int64_t size = level.size[0];
        const int64_t column = wrap(at[0], size, Addressing::Clamp);
        const int64_t row = wrap(at[1], size, Addressing::Clamp);
        if (column != at[0] && row != at[1]) {
            add_cube_texel(level, {column, row}, weight / 3);
            add_cube_texel(level, {column, at[1]}, weight / 3);
            add_cube_texel(level, {at[0], row}, weight / 3);
        } else if (column != at[0] || row != at[1]) {
            // Measured in half texels from the cube's centre, and half a texel down from this face.
            const auto last = static_cast<double>(size - 1);
            const Position direction = kCubeFaces[face_].to_space(
                {2 * static_cast<double>(at[0]) - last, 2 * static_cast<double>(at[1]) - last, last});
            const uint32_t face = face_towards(direction);
            const auto [s, t, major] = kCubeFaces[face].from_space(direction);
            add(level.index({std::llrint(s + last) / 2, std::llrint(t + last) / 2}, layer_ + face), weight);
        } else {
            add(level.index(at, layer_ + face_), weight);
        }
    }

    Texel read(uint64_t index) const {
        Texel texel = codec_.read(image_.texels, index);
        if (reference_) texel[0] = passes(sampler_.comparison, *reference_, texel[0]) ? 1 : 0;
        return texel;
    }

    void add(uint64_t index, double weight) {
        const Texel texel = read(index);
        for (size_t c = 0; c < 4; ++c) sum_[c] += texel[c] * weight;
    }

    const Image& image_;
    const ir::ImageShape& shape_;
    const Sampler& sampler_;
    TexelCodec codec_;
    std::optional<float> reference_;
    TexelCoordinate offset_;
    Position position_;  ///< From 0 to 1 across the layer or face.
    int64_t layer_ = 0;  ///< Of a cube, that of its first face.
    uint32_t face_ = 0;
    Texel sum_{};
};

std::array<uint32_t, 3> texel_limits(const Image& image, const ir::ImageShape& shape, uint32_t level) {
    std::array limits{extent_at(image.width, level), extent_at(image.height, level), extent_at(image.depth, level)};
    if (texel_lanes(shape) > axis_count(shape)) limits[axis_count(shape)] = image.layers;
    return limits;
}

}  // namespace

void prepare_image(Image& image, const ir::ImageShape& shape, const std::string& name) {
    device::check_image(image, shape, format("`{}`", name));
    if (byte_size(image) > kMaxImageBytes) {
        throw device::Error(device::Error::Kind::Unsupported,
                            format("`{}` has more than the {} bytes that the CPU allows", name, kMaxImageBytes));
    }
    image.texels.resize(byte_size(image));
}

float level_of_detail(const Image& image, const ir::ImageShape& shape, const Coordinate& at, const Coordinate& ddx,
                      const Coordinate& ddy) {
    const auto squared_texels = [&](Position change) {
        if (is_cube(shape)) {
            const CubeFace& face = kCubeFaces[face_towards(position_of(at))];
            const auto [s, t, major] = face.from_space(position_of(at));
            const auto [ds, dt, dmajor] = face.from_space(change);
            change = {(major * ds - s * dmajor) / (2 * major * major), (major * dt - t * dmajor) / (2 * major * major)};
        }
        const std::array size{image.width, image.height, image.depth};
        double sum = 0;
        for (uint32_t axis = 0; axis < axis_count(shape); ++axis) sum += std::pow(change[axis] * size[axis], 2);
        return sum;
    };
    return static_cast<float>(std::log2(std::max(squared_texels(position_of(ddx)), squared_texels(position_of(ddy)))) /
                              2);
}

float level_read(const Lookup& lookup) {
    const double level = clamp_number(lookup.level, 0, lookup.image.levels - 1);
    return static_cast<float>(is_linear(lookup) ? level : std::ceil(level + 0.5) - 1);
}

TexelBits sample(const Lookup& lookup) {
    Footprint footprint(lookup);
    const float level = level_read(lookup);
    return to_bits(lookup.image,
                   is_linear(lookup) ? footprint.blend(level) : footprint.nearest(static_cast<uint32_t>(level)));
}

TexelBits gather(const Lookup& lookup, size_t channel) {
    constexpr uint32_t kCorners[] = {2, 3, 1, 0};
    Footprint footprint(lookup);
    Texel gathered{};
    for (size_t lane = 0; lane < gathered.size(); ++lane) gathered[lane] = footprint.corner(kCorners[lane])[channel];
    return to_bits(lookup.image, gathered);
}

std::optional<uint64_t> texel_index(const Image& image, const ir::ImageShape& shape, const TexelPlace& place) {
    if (place.level >= image.levels || place.sample >= image.samples) return std::nullopt;
    const std::array<uint32_t, 3> limits = texel_limits(image, shape, place.level);
    // A layer comes where the next axis would, so it counts like one, and its samples like an axis before that.
    uint64_t index = 0;
    for (uint32_t lane = texel_lanes(shape); lane-- > 0;) {
        if (place.at[lane] < 0 || place.at[lane] >= limits[lane]) return std::nullopt;
        if (lane + 1 == axis_count(shape)) index = index * image.samples + place.sample;
        index = index * limits[lane] + static_cast<uint64_t>(place.at[lane]);
    }
    return Level(image, place.level).first + index;
}

std::string describe_bad_texel(const Image& image, const ir::ImageShape& shape, const TexelPlace& place) {
    const auto& [at, level, sample] = place;
    if (level >= image.levels) return format("level {} is out of range: the image has {}", level, image.levels);
    if (sample >= image.samples) return format("sample {} is out of range: the image has {}", sample, image.samples);
    const std::array<uint32_t, 3> limits = texel_limits(image, shape, level);
    std::string texel;
    std::string size;
    for (uint32_t lane = 0; lane < texel_lanes(shape); ++lane) {
        texel += format("{}{}", lane == 0 ? "" : ", ", at[lane]);
        size += format("{}{}", lane == 0 ? "" : "x", limits[lane]);
    }
    return format("texel ({}) is out of range: {} is {}", texel, level == 0 ? "the image" : format("level {}", level),
                  size);
}

TexelBits load_texel(const Image& image, uint64_t index) {
    return to_bits(image, TexelCodec(image.format).read(image.texels, index));
}

void store_texel(Image& image, uint64_t index, const TexelBits& texel) {
    const Channel channel = format_info(image.format).channel;
    Texel values;
    for (size_t c = 0; c < 4; ++c) {
        values[c] = channel == Channel::Unsigned ? static_cast<double>(texel[c])
                    : channel == Channel::Signed ? static_cast<double>(static_cast<int32_t>(texel[c]))
                                                 : static_cast<double>(std::bit_cast<float>(texel[c]));
    }
    TexelCodec(image.format).write(image.texels, index, values);
}

std::array<uint32_t, 3> image_size(const Image& image, const ir::ImageShape& shape, uint32_t level) {
    std::array<uint32_t, 3> size = texel_limits(image, shape, level);
    if (is_cube(shape)) size[2] /= 6;
    return size;
}

}  // namespace umber::interpreter
