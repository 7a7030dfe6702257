// IR types, interned so that equal types have equal ids.
//
// A type says nothing about memory: the address space and layout belong to the variable that a pointer leads into.
// There are no empty structs or arrays, because the front end erases what has no size.
#pragma once

#include <array>

#include "ir/support/arena.h"
#include "ir/support/hash_index.h"
#include "ir/support/id.h"
#include "ir/support/interner.h"

namespace umber::ir {

using TypeId = Id<struct TypeTag>;
using ConstantId = Id<struct ConstantTag>;
using DeclarationId = Id<struct DeclarationTag>;

enum class TypeKind : uint8_t {
    Void,
    Bool,
    Signed,
    Unsigned,
    Float,
    Vector,
    Matrix,
    Array,
    UnsizedArray,  ///< Only behind a pointer: a buffer's tail, or any array after `unsize`.
    Struct,
    /// A struct whose field 0 is a `u32` tag and whose other fields are the payloads of the variants that have one.
    /// In registers and local memory the payloads lie side by side; in a buffer they overlap.
    Enum,
    Pointer,
    CooperativeMatrix,  ///< Spread over the lanes of a subgroup. Like the next, only for values and local variables.
    Declared,           ///< By `#[spirv]`.
    Image,              ///< Like the next two, only behind a pointer. That pointer is the handle which image ops take.
    Sampler,
    SampledImage,  ///< An image combined with its sampler.
    AccelerationStructure,
    RayQuery,  ///< The state of a traversal. It is only ever a `var`, which is neither loaded nor stored.
};

enum class ImageDimension : uint8_t {
    D1,
    D2,
    D3,
    Cube,
    Buffer,      ///< A row of texels in a buffer.
    Attachment,  ///< An input attachment, which a fragment reads at its own pixel.
};

enum class ImageFormat : uint8_t {
    Unknown,
#define UMBER_IMAGE_FORMAT(Name, text, texel, channels, bytes) Name,
#include "ir/image_formats.def"
};

struct ImageShape {
    ImageDimension dimension = ImageDimension::D2;
    bool is_array = false;
    bool is_depth = false;
    bool is_storage = false;
    ImageFormat format = ImageFormat::Unknown;  ///< Of a storage image. If it is unknown, the host may bind any.
    bool is_multisampled = false;

    bool operator==(const ImageShape&) const = default;
};

/// The place of a cooperative matrix in `a * b + accumulator`, numbered as in SPIR-V.
enum class MatrixUse : uint8_t { A, B, Accumulator };

struct MatrixShape {
    uint16_t rows = 0;
    uint16_t columns = 0;
    MatrixUse use = MatrixUse::A;

    bool operator==(const MatrixShape&) const = default;
};

struct Field {
    /// In the module's `names`. A tuple's fields are "0", "1" and so on; a payload has its variant's name.
    Symbol name;
    TypeId type;
    uint32_t tag = 0;  ///< For an enum's payload, the tag that selects it.

    bool operator==(const Field&) const = default;
};

struct Type {
    TypeKind kind = TypeKind::Void;
    uint8_t bits = 0;            ///< Of an integer or float.
    bool has_pointer = false;    ///< Whether a value of this type is or holds a pointer. The table computes it.
    bool is_comparison = false;  ///< Of a sampler.
    /// A `uvec2` that holds a device address, low word first. In every layout it is aligned to eight bytes.
    bool is_address = false;
    ImageShape image;
    /// A vector's component, a matrix's column, an array's element, a pointer's target, an image's texel scalar or a
    /// sampled image's image.
    TypeId element;
    uint32_t count = 0;      ///< Components, columns or elements.
    ConstantId spec_length;  ///< Set if specialization decides an array's length; `count` is then its default.
    Symbol name;             ///< Of a struct or enum; none for a tuple.
    List<Field> fields;
    MatrixShape cooperative;    ///< Of a cooperative matrix, whose `element` is its scalar.
    DeclarationId declaration;  ///< Of a declared type, whose `element` is its type operand, if it has one.

    // The table computes these as well.
    bool is_unsized = false;      ///< Whether it is, or ends in, an unsized array.
    bool is_specialized = false;  ///< Whether it is or holds an array with a `spec_length`.
    bool is_opaque = false;       ///< Whether it is or holds a cooperative matrix or a declared type.
    uint32_t depth = 0;           ///< Of the arrays, structs, enums and pointers nested in it, itself included.
    uint32_t scalar_count = 0;    ///< The scalars and pointers in a value, up to `UINT32_MAX`.

    bool is_integer() const { return kind == TypeKind::Signed || kind == TypeKind::Unsigned; }
    bool is_scalar() const { return kind >= TypeKind::Bool && kind <= TypeKind::Float; }
    bool is_scalar_or_vector() const { return kind >= TypeKind::Bool && kind <= TypeKind::Vector; }
    bool is_handle() const { return kind >= TypeKind::Image; }
};

/// References to types stay valid as the table grows.
class TypeTable {
public:
    // Every table starts with these.
    static constexpr TypeId kVoid{0}, kBool{1}, kI32{2}, kU32{3}, kF32{4};

    TypeTable();
    /// Starts with the types of `base`, which must outlive it.
    explicit TypeTable(const TypeTable* base) : types_(base->types_), derived_(base->derived_), index_(base->index_) {}
    const Type& operator[](TypeId id) const { return *types_[id]; }
    uint32_t size() const { return types_.size(); }

    TypeId integer(uint32_t bits, bool is_signed);
    TypeId floating(uint32_t bits);
    /// A count of 1 gives `component` itself.
    TypeId vector(TypeId component, uint32_t count);
    TypeId address();
    TypeId matrix(TypeId column, uint32_t columns);
    TypeId array(TypeId element, uint32_t length, ConstantId spec_length = {});
    TypeId unsized_array(TypeId element);
    TypeId structure(Symbol name, List<Field> fields);
    TypeId enumeration(Symbol name, List<Field> fields);
    TypeId pointer(TypeId target);
    TypeId cooperative_matrix(TypeId scalar, MatrixShape shape);
    TypeId declared(DeclarationId declaration, Symbol name, TypeId operand = {});
    TypeId image(TypeId texel_scalar, ImageShape shape);
    TypeId sampler(bool is_comparison);
    TypeId sampled_image(TypeId image);
    TypeId acceleration_structure() { return intern({.kind = TypeKind::AccelerationStructure}); }
    TypeId ray_query() { return intern({.kind = TypeKind::RayQuery}); }

    /// The scalar of a scalar, vector or matrix.
    TypeId scalar_of(TypeId type) const {
        if (types_[type]->kind == TypeKind::Matrix) type = types_[type]->element;
        return types_[type]->kind == TypeKind::Vector ? types_[type]->element : type;
    }
    /// A vector's component count, and 1 for anything else.
    uint32_t lanes(TypeId type) const { return types_[type]->kind == TypeKind::Vector ? types_[type]->count : 1; }
    /// How many fields, components, columns or elements an aggregate has, and 0 for anything else.
    uint32_t member_count(TypeId type) const {
        return types_[type]->fields.empty() ? types_[type]->count : size32(types_[type]->fields);
    }
    TypeId member(TypeId aggregate, uint32_t index) const {
        const Type& type = *types_[aggregate];
        assert(type.fields.empty() || index < type.fields.size());
        return type.fields.empty() ? type.element : type.fields[index].type;
    }

private:
    /// The types that are most often made from one, so that they are found without hashing.
    struct Derived {
        TypeId pointer;
        std::array<TypeId, 3> vectors;  ///< Of two, three and four.
    };

    TypeId intern(const Type& type);
    TypeId add(const Type& type);
    void derive_properties(Type& type) const;

    IdVector<TypeId, const Type*> types_;
    IdVector<TypeId, Derived> derived_;
    HashIndex index_;
    Arena arena_;
};

}  // namespace umber::ir
