// Small questions about IR types.
#pragma once

#include "ir/types.h"

namespace umber::spirv {

/// A scalar or vector type, by value. The emitter needs some that the module never names, such as the bools that a
/// comparison gives on the way to a saturated conversion.
struct Numeric {
    ir::TypeKind kind = ir::TypeKind::Unsigned;
    uint32_t bits = 32;  ///< 0 for a bool.
    uint32_t lanes = 1;

    /// Of a scalar, a vector, or a matrix's column.
    static Numeric of(const ir::TypeTable& types, ir::TypeId id) {
        const ir::Type* type = &types[id];
        if (type->kind == ir::TypeKind::Matrix) type = &types[type->element];
        const bool is_vector = type->kind == ir::TypeKind::Vector;
        const ir::Type& scalar = is_vector ? types[type->element] : *type;
        return {scalar.kind, scalar.kind == ir::TypeKind::Bool ? 0U : scalar.bits, is_vector ? type->count : 1};
    }

    bool is_bool() const { return kind == ir::TypeKind::Bool; }
    bool is_float() const { return kind == ir::TypeKind::Float; }
    bool is_signed() const { return kind == ir::TypeKind::Signed; }
    bool is_narrow() const { return bits == 8 || bits == 16; }

    Numeric scalar() const { return {kind, bits, 1}; }
    Numeric with_bits(uint32_t width) const { return {kind, width, lanes}; }
    Numeric bools() const { return {ir::TypeKind::Bool, 0, lanes}; }
    Numeric unsigned_integers(uint32_t width) const { return {ir::TypeKind::Unsigned, width, lanes}; }

    bool operator==(const Numeric&) const = default;
};

inline constexpr Numeric kU32;

/// Whether a type is a scalar, vector or matrix: what has one SPIR-V type in every layout, bools aside.
inline bool is_leaf(const ir::Type& type) {
    return type.kind >= ir::TypeKind::Bool && type.kind <= ir::TypeKind::Matrix;
}

inline bool is_struct(const ir::Type& type) {
    return type.kind == ir::TypeKind::Struct || type.kind == ir::TypeKind::Enum;
}

/// The innermost element of an array of arrays, and any other type itself.
inline ir::TypeId without_arrays(const ir::TypeTable& types, ir::TypeId type) {
    while (types[type].kind == ir::TypeKind::Array || types[type].kind == ir::TypeKind::UnsizedArray) {
        type = types[type].element;
    }
    return type;
}

/// Whether the table has a type of this kind, used or not.
inline bool has_type(const ir::TypeTable& types, ir::TypeKind kind) {
    for (const ir::TypeId id : IdRange<ir::TypeId>(0, types.size())) {
        if (types[id].kind == kind) return true;
    }
    return false;
}

/// Whether a type is a struct that ends, at any depth, in an unsized array.
inline bool is_open_struct(const ir::Type& type) { return is_struct(type) && type.is_unsized; }

}  // namespace umber::spirv
