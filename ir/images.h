// What the shape of an image implies, and which operand of an op on images is which.
#pragma once

#include "ir/module.h"

namespace umber::ir {

inline constexpr uint32_t kCubeFaces = 6;

constexpr bool is_image_op(Op op) { return op >= Op::Sample && op <= Op::ImageSize; }
constexpr bool takes_sampler(Op op) { return op >= Op::Sample && op <= Op::LevelOfDetail; }
constexpr bool is_gather(Op op) { return op == Op::Gather || op == Op::GatherCompare; }
constexpr bool compares_depth(Op op) {
    return (op >= Op::SampleCompare && op <= Op::SampleCompareGradient) || op == Op::GatherCompare;
}
constexpr bool is_image_query(Op op) {
    return op == Op::LevelOfDetail || op == Op::ImageSize || (op >= Op::TextureSize && op <= Op::ImageSamples);
}
/// Whether `op` names one texel by an integer coordinate.
constexpr bool is_texel_access(Op op) {
    return op == Op::TextureLoad || (op >= Op::ImageLoad && op <= Op::ImageAtomic);
}

/// The op that an `image_atomic` applies to its texel.
inline Op atomic_of(const Inst& image_atomic) { return static_cast<Op>(image_atomic.immediate); }
bool reads_texels(const Inst& inst);
bool writes_texels(const Inst& inst);

constexpr bool is_cube(const ImageShape& shape) { return shape.dimension == ImageDimension::Cube; }
/// Whether it is a texture that may have several levels, and so one that can be sampled.
constexpr bool has_levels(const ImageShape& shape) {
    return !shape.is_storage && !shape.is_multisampled && shape.dimension <= ImageDimension::Cube;
}
/// Of one layer or face.
constexpr uint32_t axis_count(const ImageShape& shape) {
    if (shape.dimension == ImageDimension::D1 || shape.dimension == ImageDimension::Buffer) return 1;
    return shape.dimension == ImageDimension::D3 ? 3 : 2;
}
/// Of a position or a direction to sample at, without the layer.
constexpr uint32_t spatial_lanes(const ImageShape& shape) { return is_cube(shape) ? 3 : axis_count(shape); }
/// Of an integer coordinate. A cube's third lane counts the faces of all its layers.
constexpr uint32_t texel_lanes(const ImageShape& shape) {
    return axis_count(shape) + (shape.is_array || is_cube(shape) ? 1 : 0);
}
constexpr uint32_t size_lanes(const ImageShape& shape) { return axis_count(shape) + (shape.is_array ? 1 : 0); }

/// The image that a pointer leads to, with or without its sampler.
const Type& image_behind(const TypeTable& types, TypeId pointer);

/// The position of each operand of an op on images. The image comes first, so 0 stands for one that the op lacks.
struct ImageOperands {
    uint8_t sampler = 0;
    uint8_t coordinate = 0;
    uint8_t sample = 0;
    uint8_t depth = 0;
    uint8_t channel = 0;
    uint8_t bias = 0;
    uint8_t level = 0;
    uint8_t ddx = 0;    ///< `ddy` follows it.
    uint8_t value = 0;  ///< The texel of a store, or the first value of an atomic.
    uint8_t offset = 0;
    uint8_t min_level = 0;
    uint8_t count = 1;  ///< Of all these. A valid instruction has no others.
};

/// The first operand must point to an image.
ImageOperands image_operands(const Module& module, const Body& body, const Inst& inst);

/// Whether an offset is a constant that specialization cannot change.
bool is_literal(const Module& module, Value offset);

/// Whether `inst` gives its texel paired with whether that is resident.
inline bool is_sparse(const TypeTable& types, const Inst& inst) { return types[inst.type].kind == TypeKind::Struct; }
inline TypeId texel_type(const TypeTable& types, const Inst& inst) {
    return is_sparse(types, inst) ? types.member(inst.type, 0) : inst.type;
}

}  // namespace umber::ir
