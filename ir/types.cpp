#include "ir/types.h"

#include <algorithm>

namespace umber::ir {
namespace {

uint64_t hash_of(const Type& type) {
    uint64_t hash = hash_mix(pair_key(static_cast<uint32_t>(type.kind), type.bits), type.name.index);
    hash = hash_mix(hash, pair_key(type.element.index, type.count));
    hash = hash_mix(hash, type.spec_length.index);
    for (const Field& field : type.fields) {
        hash = hash_mix(hash + field.tag, pair_key(field.name.index, field.type.index));
    }
    return hash;
}

bool are_equal(const Type& a, const Type& b) {
    return a.kind == b.kind && a.bits == b.bits && a.element == b.element && a.count == b.count && a.name == b.name &&
           a.spec_length == b.spec_length && a.is_comparison == b.is_comparison && a.is_address == b.is_address &&
           a.image == b.image && a.cooperative == b.cooperative && a.declaration == b.declaration &&
           std::equal(a.fields.begin(), a.fields.end(), b.fields.begin(), b.fields.end());
}

void add_members(Type& aggregate, const Type& member, uint32_t count) {
    aggregate.has_pointer |= member.has_pointer;
    aggregate.is_opaque |= member.is_opaque;
    aggregate.is_unsized |= member.is_unsized;
    aggregate.is_specialized |= member.is_specialized;
    if (aggregate.kind > TypeKind::Matrix) aggregate.depth = std::max(aggregate.depth, member.depth + 1);
    const uint64_t scalars = aggregate.scalar_count + uint64_t{member.scalar_count} * count;
    aggregate.scalar_count = static_cast<uint32_t>(std::min<uint64_t>(scalars, UINT32_MAX));
}

}  // namespace

TypeTable::TypeTable() {
    constexpr uint32_t kExpectedTypes = 64;
    types_.reserve(kExpectedTypes);
    derived_.reserve(kExpectedTypes);
    add({.kind = TypeKind::Void});
    add({.kind = TypeKind::Bool});
    for (const TypeKind kind : {TypeKind::Signed, TypeKind::Unsigned, TypeKind::Float}) add({.kind = kind, .bits = 32});
}

TypeId TypeTable::integer(uint32_t bits, bool is_signed) {
    if (bits == 32) return is_signed ? kI32 : kU32;
    return intern({.kind = is_signed ? TypeKind::Signed : TypeKind::Unsigned, .bits = static_cast<uint8_t>(bits)});
}

TypeId TypeTable::floating(uint32_t bits) {
    return bits == 32 ? kF32 : intern({.kind = TypeKind::Float, .bits = static_cast<uint8_t>(bits)});
}

TypeId TypeTable::vector(TypeId component, uint32_t count) {
    if (count == 1) return component;
    const uint32_t slot = count - 2;
    const bool has_slot = slot < derived_[component].vectors.size();
    if (has_slot && derived_[component].vectors[slot]) return derived_[component].vectors[slot];
    const TypeId type = intern({.kind = TypeKind::Vector, .element = component, .count = count});
    if (has_slot) derived_[component].vectors[slot] = type;
    return type;
}

TypeId TypeTable::address() {
    return intern({.kind = TypeKind::Vector, .is_address = true, .element = kU32, .count = 2});
}

TypeId TypeTable::matrix(TypeId column, uint32_t columns) {
    return intern({.kind = TypeKind::Matrix, .element = column, .count = columns});
}

TypeId TypeTable::array(TypeId element, uint32_t length, ConstantId spec_length) {
    return intern({.kind = TypeKind::Array, .element = element, .count = length, .spec_length = spec_length});
}

TypeId TypeTable::unsized_array(TypeId element) { return intern({.kind = TypeKind::UnsizedArray, .element = element}); }

TypeId TypeTable::structure(Symbol name, List<Field> fields) {
    return intern({.kind = TypeKind::Struct, .name = name, .fields = fields});
}

TypeId TypeTable::enumeration(Symbol name, List<Field> fields) {
    return intern({.kind = TypeKind::Enum, .name = name, .fields = fields});
}

TypeId TypeTable::pointer(TypeId target) {
    if (const TypeId known = derived_[target].pointer) return known;
    const TypeId type = add({.kind = TypeKind::Pointer, .element = target});
    return derived_[target].pointer = type;
}

TypeId TypeTable::cooperative_matrix(TypeId scalar, MatrixShape shape) {
    return intern({.kind = TypeKind::CooperativeMatrix, .element = scalar, .cooperative = shape});
}

TypeId TypeTable::declared(DeclarationId declaration, Symbol name, TypeId operand) {
    return intern({.kind = TypeKind::Declared, .element = operand, .name = name, .declaration = declaration});
}

TypeId TypeTable::image(TypeId texel_scalar, ImageShape shape) {
    return intern({.kind = TypeKind::Image, .image = shape, .element = texel_scalar});
}

TypeId TypeTable::sampler(bool is_comparison) {
    return intern({.kind = TypeKind::Sampler, .is_comparison = is_comparison});
}

TypeId TypeTable::sampled_image(TypeId image) { return intern({.kind = TypeKind::SampledImage, .element = image}); }

TypeId TypeTable::intern(const Type& type) {
    const uint64_t hash = hash_of(type);
    const uint32_t known = index_.find(hash, [&](uint32_t at) { return are_equal(*types_[TypeId(at)], type); });
    if (known != HashIndex::kAbsent) return TypeId(known);
    index_.insert(hash, types_.size());
    return add(type);
}

TypeId TypeTable::add(const Type& type) {
    Type* stored = arena_.make(type);
    stored->fields = arena_.copy(type.fields);
    derive_properties(*stored);
    derived_.push({});
    return types_.push(stored);
}

void TypeTable::derive_properties(Type& type) const {
    if (type.is_scalar()) {
        type.scalar_count = 1;
    } else if (type.kind == TypeKind::Pointer) {
        type.has_pointer = true;
        type.scalar_count = 1;
        type.depth = types_[type.element]->depth + 1;
    } else if (type.kind == TypeKind::CooperativeMatrix || type.kind == TypeKind::Declared) {
        // What one lane of the smallest subgroup holds.
        constexpr uint32_t kFewestLanes = 4;
        const uint32_t elements = uint32_t{type.cooperative.rows} * type.cooperative.columns;
        type.scalar_count = std::max(1U, (elements + kFewestLanes - 1) / kFewestLanes);
        type.is_opaque = true;
    } else if (!type.is_handle()) {
        // Like an array of unsized buffers, one of handles is no value: it is only ever an array of descriptors.
        type.is_unsized = type.kind == TypeKind::UnsizedArray || (type.element && types_[type.element]->is_handle());
        type.is_specialized = static_cast<bool>(type.spec_length);
        if (type.element) add_members(type, *types_[type.element], type.count);
        for (const Field& field : type.fields) add_members(type, *types_[field.type], 1);
    }
}

}  // namespace umber::ir
