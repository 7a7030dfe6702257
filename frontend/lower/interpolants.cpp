// An `Interpolant<T>` is a `T` with a pointer to an input in the place of each field.
#include <algorithm>

#include "frontend/lower/ports.h"
#include "frontend/sema/describe.h"

namespace umber::lower {
namespace {

ir::TypeId with_pointers(ir::TypeTable& types, ir::TypeId type) {
    if (types[type].kind != ir::TypeKind::Struct) return types.pointer(type);
    std::vector<ir::Field> fields(types[type].fields.begin(), types[type].fields.end());
    for (ir::Field& field : fields) field.type = with_pointers(types, field.type);
    return types.structure(types[type].name, fields);
}

bool holds_halves(const ir::TypeTable& types, ir::TypeId id) {
    const ir::Type& type = types[id];
    if (type.element) return holds_halves(types, type.element);
    const auto is_half = [&](const ir::Field& field) { return holds_halves(types, field.type); };
    return (type.kind == ir::TypeKind::Float && type.bits == 16) || std::ranges::any_of(type.fields, is_half);
}

/// `operands` start with the places. What is not made of `f32` has one value for the whole primitive.
ir::Value interpolate_each(ir::Builder& builder, ir::Op op, ir::TypeId type, ir::Values operands) {
    ir::Module& module = builder.module();
    const ir::Value places = operands[0];
    if (module.types[type].is_scalar_or_vector()) {
        const bool is_mixed = op != ir::Op::Load && module.types.scalar_of(type) == ir::TypeTable::kF32;
        return is_mixed ? builder.emit(op, type, operands) : builder.load(places);
    }
    ir::Values members;
    for (uint32_t index = 0; index < module.types.member_count(type); ++index) {
        operands[0] = module.types[type].kind == ir::TypeKind::Struct
                          ? builder.extract(places, index)
                          : builder.element_pointer(places, module.u32(index));
        members.push_back(interpolate_each(builder, op, module.types.member(type, index), operands));
    }
    return builder.emit(ir::Op::Construct, type, members);
}

}  // namespace

LoweredType Instantiator::lower_interpolant(Ty type, const Site& site) {
    constexpr uint64_t kMostScalars = 1024;  // Each vector takes an instruction, and no device has so many inputs.
    const LoweredType& value = lower(type->args[0], site);
    if (value.type && value.scalars <= kMostScalars && !value.is_unsized && !value.has_spec_length &&
        !module_.types[value.type].has_pointer && !holds_halves(module_.types, value.type)) {
        return {with_pointers(module_.types, value.type), {}, value.scalars};
    }
    error(site, sema::kInvalidType, format("there is no type `{}`", describe(program_, type)))
        .note(format("an interpolant holds stage inputs of up to {} numbers, and no `f16`", kMostScalars));
    throw Abandoned();
}

ir::Value PortLowerer::places_of(const Port& port) {
    if (port.global) return pointer_to(port, {});
    if (port.fixed) {
        const ir::Value variable = builder_.variable(builder_.type_of(port.fixed));
        builder_.store(variable, port.fixed);
        return variable;
    }
    ir::Values places;
    for (const Port& field : port.fields) {
        if (const ir::Value place = places_of(field)) places.push_back(place);
    }
    if (places.empty()) return {};
    return builder_.emit(ir::Op::Construct, with_pointers(instantiator_.module().types, record_of(port).type), places);
}

ir::Value FunctionLowerer::interpolate(ir::Op op, ir::TypeId type, List<ir::Value> arguments) {
    return interpolate_each(builder_, op, type, ir::Values(arguments));
}

}  // namespace umber::lower
