#include "passes/legalize/checks/conditions.h"

#include <algorithm>

#include "ir/layout.h"
#include "ir/scalar_bits.h"

namespace umber::passes {

using namespace ir;

namespace {

Value equals_bits(Builder& builder, Value value, uint64_t bits) {
    Module& module = builder.module();
    const TypeId type = builder.type_of(value);
    return builder.binary(Op::Equal, value, module.splat(type, module.scalar(module.types.scalar_of(type), bits)));
}

/// A cube's coordinate counts the faces of all its layers, which its size does not.
Value storage_image_size(Builder& builder, Value image, TypeId size_type) {
    Module& module = builder.module();
    const ImageShape shape = module.types[module.types[builder.type_of(image)].element].image;
    if (shape.dimension != ImageDimension::Cube) return builder.emit(Op::ImageSize, size_type, {image});
    const Value size =
        builder.emit(Op::ImageSize, module.types.vector(TypeTable::kU32, shape.is_array ? 3 : 2), {image});
    const Value layers = shape.is_array ? builder.extract(size, 2) : Value(module.u32(1));
    return builder.emit(Op::Construct, size_type,
                        {builder.extract(size, 0), builder.extract(size, 1),
                         builder.binary(Op::Multiply, layers, module.u32(kCubeFaces))});
}

/// Asking the texture would be shorter, but Debian's lavapipe answers all lanes for the level of one.
Value size_of_level(Builder& builder, Value full_size, Value level, bool is_array) {
    Module& module = builder.module();
    const TypeId type = builder.type_of(full_size);
    Value halvings = builder.splat(type, level);
    if (is_array) halvings = builder.insert(halvings, module.types.lanes(type) - 1, module.u32(0));
    return builder.binary(Op::Max, builder.binary(Op::ShiftRight, full_size, halvings),
                          module.splat(type, module.u32(1)));
}

}  // namespace

bool is_integer_division(const Module& module, const Inst& inst) {
    return (inst.op == Op::Divide || inst.op == Op::Remainder) &&
           module.types[module.types.scalar_of(inst.type)].is_integer();
}

Value is_zero_divisor(Builder& builder, Value divisor) { return equals_bits(builder, divisor, 0); }

Value overflows_division(Builder& builder, Value dividend, Value divisor) {
    Module& module = builder.module();
    const TypeId type = builder.type_of(divisor);
    const Type& scalar = module.types[module.types.scalar_of(type)];
    const Value never = module.zero(module.types.vector(TypeTable::kBool, module.types.lanes(type)));
    if (scalar.kind != TypeKind::Signed) return never;
    const Value is_minus_one = equals_bits(builder, divisor, UINT64_MAX);
    if (is_minus_one == never) return never;
    return builder.binary(Op::And, is_minus_one, equals_bits(builder, dividend, sign_bit(scalar.bits)));
}

TexelBounds texel_bounds(Builder& builder, const ImageOperands& at, List<Value> operands) {
    Module& module = builder.module();
    const Value image = operands[0], zero = module.u32(0);
    const ImageShape shape = image_behind(module.types, builder.type_of(image)).image;
    const TypeId size_type = module.types.vector(TypeTable::kU32, texel_lanes(shape));
    TexelBounds bounds{.has_part = module.boolean(true)};
    if (const uint8_t part = std::max(at.level, at.sample); part != 0 && operands[part] != zero) {
        bounds.part = part;
        bounds.part_count =
            builder.emit(at.level != 0 ? Op::TextureLevels : Op::ImageSamples, TypeTable::kU32, {image});
        bounds.has_part = builder.binary(Op::Less, operands[part], bounds.part_count);
    }
    Values queried{image};
    if (at.level != 0) queried.push_back(zero);
    bounds.size = shape.is_storage ? storage_image_size(builder, image, size_type)
                                   : builder.emit(Op::TextureSize, size_type, queried);
    if (at.level != 0 && operands[at.level] != zero) {
        const Value level = builder.select(bounds.has_part, operands[at.level], zero);
        bounds.size = size_of_level(builder, bounds.size, level, shape.is_array);
    }
    // A negative coordinate becomes a large one.
    const Value coordinate = builder.emit(Op::Bitcast, size_type, {operands[at.coordinate]});
    bounds.is_inside = builder.unary(Op::All, builder.binary(Op::Less, coordinate, bounds.size));
    return bounds;
}

std::optional<AddressBounds> address_bounds(Builder& builder, Value pointer) {
    const Body& body = builder.body();
    while (pointer.inst() && is_pointer_step(body[pointer.inst()].op) && body[pointer.inst()].op != Op::AtAddress) {
        pointer = body.operands(pointer.inst())[0];
    }
    if (!pointer.inst() || body[pointer.inst()].op != Op::AtAddress) return std::nullopt;
    Module& module = builder.module();
    const Global& memory = module.globals[body.operands(pointer.inst())[0].global()];
    const Value address = body.operands(pointer.inst())[1];
    AddressBounds bounds{.alignment = Layouts(module.types).of(memory.type, memory.layout).alignment};
    const Value low = builder.extract(address, 0), high = builder.extract(address, 1);
    bounds.is_not_null = builder.binary(Op::NotEqual, builder.binary(Op::Or, low, high), module.u32(0));
    bounds.is_aligned = equals_bits(builder, builder.binary(Op::And, low, module.u32(bounds.alignment - 1)), 0);
    return bounds;
}

Value length_behind(Builder& builder, Value pointer) {
    Module& module = builder.module();
    const Type& sequence = module.types[module.types[builder.type_of(pointer)].element];
    if (pointer.inst() && builder.body()[pointer.inst()].op == Op::AtAddress) return module.u32(UINT32_MAX);
    if (sequence.kind == TypeKind::UnsizedArray) return builder.emit(Op::ArrayLength, TypeTable::kU32, {pointer});
    if (sequence.kind == TypeKind::CooperativeMatrix) {
        return builder.emit(Op::CoopLength, TypeTable::kU32,
                            {module.undefined(module.types[builder.type_of(pointer)].element)});
    }
    return sequence.spec_length ? sequence.spec_length : module.u32(sequence.count);
}

}  // namespace umber::passes
