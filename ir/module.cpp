#include "ir/module.h"

#include <algorithm>

#include "ir/scalar_bits.h"
#include "ir/support/small_vector.h"

namespace umber::ir {

Module Module::copy_of(std::shared_ptr<const Module> original) {
    Module copy;
    copy.names = Interner(&original->names);
    copy.types = TypeTable(&original->types);
    copy.constants = ConstantTable(&original->constants);
    copy.globals = original->globals;
    copy.functions = original->functions;
    copy.also_checked = original->also_checked;
    copy.entry_points = original->entry_points;
    copy.declarations = original->declarations;
    copy.original_ = std::move(original);
    return copy;
}

GlobalId Module::add_global(Global global) {
    global.pointer_type = types.pointer(global.type);
    return globals.push(global);
}

DeclarationId Module::declare(SpirvDeclaration declaration) {
    for (const DeclarationId id : declarations.ids()) {
        if (declarations[id] == declaration) return id;
    }
    return declarations.push(std::move(declaration));
}

ConstantId Module::scalar(TypeId type, uint64_t bits) {
    const uint32_t width = type == TypeTable::kBool ? 1 : types[type].bits;
    return constants.scalar(type, bits & width_mask(width));
}

ConstantId Module::floating(TypeId type, double value) { return scalar(type, float_bits(value, types[type].bits)); }

ConstantId Module::composite(TypeId type, List<ConstantId> parts) {
    const auto all_parts = [&](auto predicate) { return std::all_of(parts.begin(), parts.end(), predicate); };
    if (all_parts([&](ConstantId part) { return is_undefined(part); })) return undefined(type);
    if (types[type].kind == TypeKind::Array && all_parts([&](ConstantId part) { return part == parts[0]; }) &&
        parts[0] == zero(types[type].element)) {
        return zero(type);
    }
    return constants.intern({.kind = ConstantKind::Composite, .type = type, .parts = parts});
}

ConstantId Module::splat(TypeId type, ConstantId part) {
    if (constants[part].type == type) return part;
    if (is_undefined(part)) return undefined(type);
    if (part == zero(constants[part].type)) return zero(type);
    if (types[type].kind == TypeKind::Matrix) part = splat(types[type].element, part);
    return composite(type, SmallVector<ConstantId>(types.member_count(type), part));
}

ConstantId Module::zero(TypeId type) {
    if (types[type].is_scalar()) return scalar(type, 0);
    if (types[type].kind == TypeKind::Array || types[type].kind == TypeKind::CooperativeMatrix) {
        return constants.intern({.kind = ConstantKind::Zero, .type = type});
    }
    if (const ConstantId* known = zeros_.find(type.index)) return *known;
    // A pointer has no members, so it comes out undefined.
    SmallVector<ConstantId> parts;
    for (uint32_t index = 0; index < types.member_count(type); ++index)
        parts.push_back(zero(types.member(type, index)));
    return zeros_[type.index] = composite(type, parts);
}

ConstantId Module::undefined(TypeId type) { return constants.intern({.kind = ConstantKind::Undefined, .type = type}); }

ConstantId Module::spec(Symbol name, uint32_t spec_id, ConstantId default_value) {
    const Constant& value = constants[default_value];
    return constants.intern(
        {.kind = ConstantKind::Spec, .type = value.type, .bits = value.bits, .spec_id = spec_id, .name = name});
}

ConstantId Module::member(ConstantId aggregate, uint32_t index) {
    const Constant& constant = constants[aggregate];
    if (constant.kind == ConstantKind::Composite) return constant.parts[index];
    const TypeId type = types.member(constant.type, index);
    return constant.kind == ConstantKind::Zero ? zero(type) : undefined(type);
}

}  // namespace umber::ir
