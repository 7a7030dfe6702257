#include "passes/analysis/leaves.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint64_t kMostLeavesOfArray = 16;
constexpr uint64_t kMostLeavesOfStruct = 256;

}  // namespace

Leaves::Leaves(const TypeTable& types) : types_(types) {
    // The parts of a type are older than it.
    for (const TypeId id : IdRange<TypeId>(0, types.size())) shapes_.push(shape_of(types[id]));
}

Leaves::Shape Leaves::shape_of(const Type& type) const {
    switch (type.kind) {
        case TypeKind::Void: return {0};
        case TypeKind::Vector: return {type.count, Members::Apart};
        case TypeKind::Array: {
            const uint64_t total = uint64_t{type.count} * count(type.element);
            if (type.spec_length || total > kMostLeavesOfArray) return {count(type.element), Members::Overlaid};
            return {static_cast<uint32_t>(total), Members::Apart};
        }
        case TypeKind::Struct:
        case TypeKind::Enum: {
            uint64_t total = 0;
            for (const Field& field : type.fields) total += count(field.type);
            return total > kMostLeavesOfStruct ? Shape() : Shape{static_cast<uint32_t>(total), Members::Apart};
        }
        default: return {};
    }
}

LeafSpot Leaves::member(const LeafSpot& whole, std::optional<uint64_t> index) const {
    const Type& type = types_[whole.type];
    if (index >= types_.member_count(whole.type)) index.reset();
    const auto known = static_cast<uint32_t>(index.value_or(0));
    LeafSpot spot = whole;
    spot.type = types_.member(whole.type, known);

    const Members members = whole.is_merged ? Members::Merged : shapes_[whole.type].members;
    spot.is_merged = members == Members::Merged;
    spot.is_exact &= members == Members::Apart && index.has_value();
    if (members != Members::Apart) return spot;

    uint32_t offset = type.fields.empty() ? known * count(spot.type) : 0;
    for (uint32_t field = 0; field < known && !type.fields.empty(); ++field) offset += count(type.fields[field].type);
    spot.starts.clear();
    for (const uint32_t start : whole.starts) {
        for (uint32_t element = 0; element < (index ? 1 : type.count); ++element) {
            spot.starts.push_back(start + offset + element * count(spot.type));
        }
    }
    return spot;
}

}  // namespace umber::passes
