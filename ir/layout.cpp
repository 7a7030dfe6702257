#include "ir/layout.h"

#include <algorithm>

namespace umber::ir {
namespace {

constexpr uint32_t kWordBytes = 4;

uint64_t saturate(uint64_t size) { return std::min(size, Layouts::kLargestSize); }
uint64_t round_up(uint64_t size, uint32_t alignment) {
    return saturate((size + alignment - 1) / alignment * alignment);
}
uint64_t times(uint64_t size, uint32_t count) {
    return count != 0 && size > Layouts::kLargestSize / count ? Layouts::kLargestSize : size * count;
}

/// std140 aligns every array, matrix and struct as a `vec4`.
uint32_t least_aggregate_alignment(Layout layout) { return layout == Layout::Std140 ? 16 : 1; }

uint32_t scalar_bytes(const Type& type) { return type.bits == 0 ? kWordBytes : type.bits / 8U; }

TypeLayout vector_layout(uint32_t lane_bytes, uint32_t lanes, Layout layout) {
    const uint32_t aligned_lanes = layout == Layout::Scalar ? 1 : lanes == 2 ? 2 : 4;
    return {.size = uint64_t{lane_bytes} * lanes, .alignment = lane_bytes * aligned_lanes, .stride = lane_bytes};
}

}  // namespace

TypeLayout Layouts::of(TypeId type, Layout layout) {
    const Type& shape = types_[type];
    if (shape.is_scalar()) return {.size = scalar_bytes(shape), .alignment = scalar_bytes(shape)};
    if (shape.is_address) return vector_layout(kWordBytes, shape.count, Layout::Std430);
    if (shape.kind == TypeKind::Vector) return vector_layout(scalar_bytes(types_[shape.element]), shape.count, layout);

    const uint64_t key = pair_key(type.index, static_cast<uint32_t>(layout));
    if (const TypeLayout* known = known_.find(key)) return *known;
    TypeLayout result;
    switch (shape.kind) {
        case TypeKind::Matrix:
        case TypeKind::Array:
        case TypeKind::UnsizedArray: result = of_sequence(shape, layout); break;
        case TypeKind::Struct: result = of_struct(shape, layout); break;
        case TypeKind::Enum: result = of_enum(shape, layout); break;
        default: break;  // Pointers and handles take no room in a buffer.
    }
    return known_[key] = result;
}

TypeLayout Layouts::of_sequence(const Type& type, Layout layout) {
    const TypeLayout element = of(type.element, layout);
    const uint32_t alignment = std::max(element.alignment, least_aggregate_alignment(layout));
    const uint64_t stride = round_up(element.size, alignment);
    return {.size = times(stride, type.count), .alignment = alignment, .stride = stride};
}

TypeLayout Layouts::of_struct(const Type& type, Layout layout) {
    const std::span<uint64_t> offsets = arena_.make_array<uint64_t>(type.fields.size());
    TypeLayout result{.alignment = least_aggregate_alignment(layout), .offsets = offsets};
    for (size_t index = 0; index < offsets.size(); ++index) {
        const TypeLayout field = of(type.fields[index].type, layout);
        offsets[index] = round_up(result.size, field.alignment);
        result.size = saturate(offsets[index] + field.size);
        result.alignment = std::max(result.alignment, field.alignment);
    }
    if (!type.is_unsized) result.size = round_up(result.size, result.alignment);
    return result;
}

TypeLayout Layouts::of_enum(const Type& type, Layout layout) {
    uint32_t alignment = std::max(kWordBytes, least_aggregate_alignment(layout));
    uint64_t largest_payload = 0;
    for (const Field& field : type.fields.subspan(1)) {
        const TypeLayout payload = of(field.type, layout);
        alignment = std::max(alignment, payload.alignment);
        largest_payload = std::max(largest_payload, payload.size);
    }
    // The tag is no larger than the alignment, so the payloads start at the first aligned place after it.
    const std::span<uint64_t> offsets = arena_.make_array<uint64_t>(type.fields.size());
    std::fill(offsets.begin() + 1, offsets.end(), alignment);
    return {.size = round_up(alignment + largest_payload, alignment), .alignment = alignment, .offsets = offsets};
}

}  // namespace umber::ir
