#include "passes/legalize/target/expand_accesses.h"

#include <algorithm>

#include "ir/images.h"
#include "passes/legalize/members.h"
#include "passes/legalize/target/expand.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kChannels[] = {
    4,
#define UMBER_IMAGE_FORMAT(Name, text, texel, channels, bytes) channels,
#include "ir/image_formats.def"
};

bool has_matrix(const TypeTable& types, TypeId id) {
    const Type& type = types[id];
    if (type.kind == TypeKind::Array) return has_matrix(types, type.element);
    return type.kind == TypeKind::Matrix ||
           std::ranges::any_of(type.fields, [&](const Field& field) { return has_matrix(types, field.type); });
}

/// A whole one would pass through a matrix of integers, which Vulkan lacks.
Value load_by_columns(Builder& builder, Value pointer, TypeId type) {
    if (!has_matrix(builder.module().types, type)) return builder.load(pointer);
    return assemble(builder, type, [&](Value index) {
        return load_by_columns(builder, member_pointer(builder, pointer, index),
                               member_type(builder.module(), type, index));
    });
}

/// SPIRV-Cross would repeat the last channel, where (0, 0, 0, 1) belongs.
Value load_texel(Builder& builder, TypeId type, List<Value> operands) {
    Module& module = builder.module();
    const ImageFormat format = module.types[module.types[builder.type_of(operands[0])].element].image.format;
    const uint32_t channels = kChannels[static_cast<size_t>(format)];
    if (channels == 4) return {};
    const Value texel = builder.emit(Op::ImageLoad, type, operands);
    const TypeId scalar = module.types.scalar_of(type);
    const Value one = module.types[scalar].is_integer() ? module.scalar(scalar, 1) : module.floating(scalar, 1);
    Values lanes;
    for (uint32_t lane = 0; lane < 3; ++lane) {
        lanes.push_back(lane < channels ? builder.extract(texel, lane) : Value(module.scalar(scalar, 0)));
    }
    lanes.push_back(one);
    return builder.emit(Op::Construct, type, lanes);
}

/// As for atomics in buffers, a load becomes an addition and a store a swap.
Value update_texel(Builder& builder, const Inst& inst, List<Value> operands) {
    Values expanded(operands);
    if (atomic_of(inst) == Op::AtomicLoad) expanded.push_back(builder.module().scalar(inst.type, 0));
    if (atomic_of(inst) > Op::AtomicStore) return {};
    const Op atomic = atomic_of(inst) == Op::AtomicLoad ? Op::AtomicAdd : Op::AtomicSwap;
    return builder.emit(Op::ImageAtomic, builder.type_of(expanded.back()), expanded, static_cast<uint32_t>(atomic));
}

Value expand_access(Builder& builder, Helpers& /*helpers*/, const Inst& inst, List<Value> operands) {
    Module& module = builder.module();
    switch (inst.op) {
        case Op::Load: {
            const GlobalId root = builder.body().root_of(operands[0]).global();
            const bool is_stored = root && module.globals[root].space == AddressSpace::Storage;
            return is_stored && has_matrix(module.types, inst.type) ? load_by_columns(builder, operands[0], inst.type)
                                                                    : Value();
        }
        case Op::ImageLoad: return load_texel(builder, inst.type, operands);
        case Op::ImageAtomic: return update_texel(builder, inst, operands);
        // HLSL has neither. SPIRV-Cross would add a signed 0, and forget to declare a variable for the old value.
        case Op::AtomicLoad: return builder.emit(Op::AtomicAdd, inst.type, {operands[0], module.scalar(inst.type, 0)});
        case Op::AtomicStore: return builder.emit(Op::AtomicSwap, builder.type_of(operands[1]), operands);
        default: return {};
    }
}

/// To replace a column SPIRV-Cross would copy the matrix, and forget the padding of one that lies in a buffer.
Value rebuild_matrix(Builder& builder, Helpers& /*helpers*/, const Inst& inst, List<Value> operands) {
    const Type& type = builder.module().types[inst.type];
    if (inst.op != Op::Insert || type.kind != TypeKind::Matrix) return {};
    Values columns;
    for (uint32_t column = 0; column < type.count; ++column) {
        columns.push_back(column == inst.immediate ? operands[1] : builder.extract(operands[0], column));
    }
    return builder.emit(Op::Construct, inst.type, columns);
}

}  // namespace

bool expand_accesses(Module& module, const TargetSupport& support) {
    if (support.operations == OperationRules::Metal) return expand(module, Rounds::One, rebuild_matrix);
    return support.operations == OperationRules::Hlsl && expand(module, Rounds::One, expand_access);
}

}  // namespace umber::passes
