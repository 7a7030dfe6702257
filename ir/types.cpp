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
    intern({.kind = TypeKind::Void});
    intern({.kind = TypeKind::Bool});
    integer(32, true);
    integer(32, false);
    floating(32);
}

TypeId TypeTable::integer(uint32_t bits, bool is_signed) {
    return intern({.kind = is_signed ? TypeKind::Signed : TypeKind::Unsigned, .bits = static_cast<uint8_t>(bits)});
}

TypeId TypeTable::floating(uint32_t bits) {
    return intern({.kind = TypeKind::Float, .bits = static_cast<uint8_t>(bits)});
}

TypeId TypeTable::vector(TypeId component, uint32_t count) {
    return count == 1 ? component : intern({.kind = TypeKind::Vector, .element = component, .count = count});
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

TypeId TypeTable::pointer(TypeId target) { return intern({.kind = TypeKind::Pointer, .element = target}); }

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

TypeId TypeTable::scalar_of(TypeId type) const {
    if (types_[type]->kind == TypeKind::Matrix) type = types_[type]->element;
    return types_[type]->kind == TypeKind::Vector ? types_[type]->element : type;
}

uint32_t TypeTable::lanes(TypeId type) const {
    return types_[type]->kind == TypeKind::Vector ? types_[type]->count : 1;
}

uint32_t TypeTable::member_count(TypeId type) const {
    return types_[type]->fields.empty() ? types_[type]->count : size32(types_[type]->fields);
}

TypeId TypeTable::member(TypeId aggregate, uint32_t index) const {
    const Type& type = *types_[aggregate];
    assert(type.fields.empty() || index < type.fields.size());
    return type.fields.empty() ? type.element : type.fields[index].type;
}

TypeId TypeTable::intern(const Type& type) {
    const uint64_t hash = hash_of(type);
    const uint32_t known = index_.find(hash, [&](uint32_t at) { return are_equal(*types_[TypeId(at)], type); });
    if (known != HashIndex::kAbsent) return TypeId(known);

    Type* stored = arena_.make(type);
    stored->fields = arena_.copy(type.fields);
    derive_properties(*stored);
    index_.insert(hash, types_.size());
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
