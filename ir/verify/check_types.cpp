// The rules for types and constants.
#include <algorithm>

#include "ir/scalar_bits.h"
#include "ir/verify/checker.h"

namespace umber::ir {
namespace {

TypeId texel_scalar(ImageFormat format) {
    enum Channel : uint8_t { Float, Unorm, Snorm, Unsigned, Signed };
    constexpr Channel kChannels[] = {
        Float,
#define UMBER_IMAGE_FORMAT(Name, text, channel, ...) channel,
#include "ir/image_formats.def"
    };
    const Channel channel = kChannels[static_cast<size_t>(format)];
    if (channel == Signed) return TypeTable::kI32;
    return channel == Unsigned ? TypeTable::kU32 : TypeTable::kF32;
}

const char* image_problem(const Type& type) {
    const ImageShape& shape = type.image;
    if (type.element != TypeTable::kF32 && type.element != TypeTable::kI32 && type.element != TypeTable::kU32) {
        return "a texel is made of `f32`, `i32` or `u32`";
    }
    if (shape.dimension == ImageDimension::D3 && (shape.is_array || shape.is_depth)) {
        return "a 3D image is neither an array nor a depth image";
    }
    if (shape.is_depth && (shape.is_storage || type.element != TypeTable::kF32)) {
        return "a depth image is a sampled image of `f32`";
    }
    const bool has_format = shape.format != ImageFormat::Unknown;
    if (has_format && !shape.is_storage) return "only a storage image has a format";
    if (has_format && texel_scalar(shape.format) != type.element) return "the texel type does not suit the format";
    const bool is_attachment = shape.dimension == ImageDimension::Attachment;
    if (shape.dimension > ImageDimension::Cube && (shape.is_array || shape.is_depth)) {
        return "a texel buffer or an input attachment is neither an array nor a depth image";
    }
    if (is_attachment && shape.is_storage) return "an input attachment is no storage image";
    if (shape.is_multisampled && shape.dimension != ImageDimension::D2 && !is_attachment) {
        return "only a 2D image or an input attachment is multisampled";
    }
    return nullptr;
}

const char* array_problem(const Module& module, const Type& type) {
    const Type& element = module.types[type.element];
    const bool holds_descriptors =
        type.kind == TypeKind::Array && (element.is_handle() || element.is_unsized) && element.kind != TypeKind::Array;
    if (!is_value_type(element) && !holds_descriptors) return "an array's elements must have a size";
    if (type.kind == TypeKind::Array && type.count == 0) return "an array cannot be empty";
    if (!type.spec_length) return nullptr;
    const Constant& length = module.constants[type.spec_length];
    const bool is_valid =
        length.is_specialized() && length.type == TypeTable::kU32 && std::max<uint64_t>(length.bits, 1) == type.count;
    return is_valid ? nullptr : "a specialized length must be a `u32` specialization constant";
}

const char* fields_problem(const TypeTable& types, const Type& type) {
    if (type.fields.empty()) return "a struct or enum cannot be empty";
    for (const Field& field : type.fields) {
        const bool is_tail =
            type.kind == TypeKind::Struct && &field == &type.fields.back() && types[field.type].kind != TypeKind::Array;
        if (!is_value_type(types[field.type]) && !(is_tail && types[field.type].is_unsized)) {
            return "a field must have a size, unless it is the unsized tail of a struct";
        }
    }
    if (type.kind == TypeKind::Struct) return nullptr;
    if (type.fields[0].type != TypeTable::kU32) return "an enum's first field is its `u32` tag";
    WordMap<bool> tags;
    for (const Field& payload : type.fields.subspan(1)) {
        if (std::exchange(tags[payload.tag], true)) return "two payloads have the same tag";
    }
    return nullptr;
}

const char* composite_problem(const Module& module, const Constant& constant) {
    if (module.types[constant.type].spec_length) return "an array of specialized length cannot list its elements";
    if (constant.parts.empty() || constant.parts.size() != module.types.member_count(constant.type)) {
        return "a composite constant needs one part for each member";
    }
    for (uint32_t index = 0; index < constant.parts.size(); ++index) {
        const Constant& part = module.constants[constant.parts[index]];
        if (part.type != module.types.member(constant.type, index)) return "a part of this constant has the wrong type";
        if (part.is_specialized()) return "a composite constant cannot hold a specialization constant";
    }
    return nullptr;
}

bool is_well_typed_spec_op(const Module& module, const Constant& constant) {
    const auto type_of = [&](size_t index) { return module.constants[constant.parts[index]].type; };
    const size_t count = constant.parts.size();
    if (constant.op == Op::Select) {
        return count == 3 && type_of(0) == TypeTable::kBool && type_of(1) == constant.type &&
               type_of(2) == constant.type;
    }
    const OpShape shape = info(constant.op).shape;
    if (count != (shape == OpShape::Unary || shape == OpShape::Conversion ? 1U : 2U)) return false;
    if (type_of(0) != type_of(count - 1) || !takes(constant.op, module.types[type_of(0)].kind)) return false;
    if (shape == OpShape::Conversion) return module.types[constant.type].is_integer();
    return constant.type == (shape == OpShape::Comparison ? TypeTable::kBool : type_of(0));
}

const char* spec_op_problem(const Module& module, const Constant& constant) {
    if (!can_specialize(constant.op)) return "specialization cannot compute this operation";
    for (const ConstantId id : constant.parts) {
        const Constant& part = module.constants[id];
        const bool is_scalar = part.kind == ConstantKind::Scalar || part.is_specialized();
        if (!is_scalar || module.types[part.type].kind == TypeKind::Float) {
            return "specialization computes only with integers and bools";
        }
    }
    return is_well_typed_spec_op(module, constant) ? nullptr : "the types do not suit this operation";
}

}  // namespace

const char* type_problem(const Module& module, TypeId id) {
    const TypeTable& types = module.types;
    const Type& type = types[id];
    const bool is_wide = type.bits == 16 || type.bits == 32 || type.bits == 64;
    const bool is_short = type.count >= 2 && type.count <= 4;
    switch (type.kind) {
        case TypeKind::Signed:
        case TypeKind::Unsigned: return is_wide || type.bits == 8 ? nullptr : "an integer has 8, 16, 32 or 64 bits";
        case TypeKind::Float: return is_wide ? nullptr : "a float has 16, 32 or 64 bits";
        case TypeKind::Vector:
            return is_short && types[type.element].is_scalar() ? nullptr : "a vector has 2 to 4 scalars";
        case TypeKind::Matrix: {
            const bool has_columns =
                types[type.element].kind == TypeKind::Vector && types[types.scalar_of(id)].kind == TypeKind::Float;
            return is_short && has_columns ? nullptr : "a matrix has 2 to 4 columns of floats";
        }
        case TypeKind::Array:
        case TypeKind::UnsizedArray: return array_problem(module, type);
        case TypeKind::Struct:
        case TypeKind::Enum: return fields_problem(types, type);
        case TypeKind::Pointer: return type.element == TypeTable::kVoid ? "a pointer needs a target" : nullptr;
        case TypeKind::CooperativeMatrix: return cooperative_matrix_problem(types, type);
        case TypeKind::Declared: return declared_type_problem(module, type);
        case TypeKind::Image: return image_problem(type);
        case TypeKind::SampledImage: {
            const Type& image = types[type.element];
            const bool is_texture = image.kind == TypeKind::Image && !image.image.is_storage;
            if (is_texture && image.image.dimension > ImageDimension::Cube)
                return "a texel buffer or an input attachment has no sampler";
            return is_texture ? nullptr : "only an image that is not a storage image can be sampled";
        }
        default: return nullptr;
    }
}

const char* constant_problem(const Module& module, ConstantId id) {
    const Constant& constant = module.constants[id];
    const Type& type = module.types[constant.type];
    if (!is_value_type(type)) return "a constant's type must have a size";
    switch (constant.kind) {
        case ConstantKind::Undefined: return nullptr;
        case ConstantKind::Zero:
            return type.kind == TypeKind::Array || type.kind == TypeKind::Pointer ||
                           type.kind == TypeKind::CooperativeMatrix
                       ? nullptr
                       : "only an array, a pointer or a cooperative matrix has the zero form";
        case ConstantKind::Composite: return composite_problem(module, constant);
        default: break;
    }
    if (!type.is_scalar()) return "this constant must be a scalar";
    if (constant.bits > width_mask(std::max<uint32_t>(type.bits, 1))) return "this constant does not fit its type";
    return constant.kind == ConstantKind::SpecOp ? spec_op_problem(module, constant) : nullptr;
}

}  // namespace umber::ir
