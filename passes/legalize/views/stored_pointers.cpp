#include "passes/legalize/views/stored_pointers.h"

#include <algorithm>
#include <string>

namespace umber::passes::views {

using namespace ir;

StoredPointers::StoredPointers(Module& module, uint32_t most_indices)
    : module_(module), width_(std::max(most_indices, 1U)) {
    if (width_ == 1) return;
    SmallVector<Field> fields;
    while (fields.size() < width_) {
        fields.push_back({module.names.intern(std::to_string(fields.size())), TypeTable::kU32});
    }
    packed_type_ = module.types.structure({}, fields);
}

TypeId StoredPointers::map(TypeId type) {
    if (!module_.types[type].has_pointer) return type;
    if (module_.types[type].kind == TypeKind::Pointer) return packed_type_;
    if (const TypeId* known = types_.find(type.index)) return *known;
    const TypeId mapped = map_aggregate(module_.types[type]);
    return types_[type.index] = mapped;
}

TypeId StoredPointers::map_aggregate(const Type& type) {
    TypeTable& types = module_.types;
    if (type.kind == TypeKind::Array) return types.array(map(type.element), type.count, type.spec_length);
    if (type.kind == TypeKind::UnsizedArray) return types.unsized_array(map(type.element));
    SmallVector<Field> fields(type.fields);
    for (Field& field : fields) field.type = map(field.type);
    return type.kind == TypeKind::Enum ? types.enumeration(type.name, fields) : types.structure(type.name, fields);
}

ConstantId StoredPointers::map(ConstantId id) {
    const Constant& constant = module_.constants[id];
    const TypeId type = map(constant.type);
    if (type == constant.type) return id;
    if (constant.kind == ConstantKind::Undefined) return module_.undefined(type);
    // A zero pointer leads nowhere, and so do indices that are out of range for every array.
    if (type == packed_type_ && module_.types[constant.type].kind == TypeKind::Pointer) {
        return module_.splat(type, module_.u32(UINT32_MAX));
    }
    if (constant.kind == ConstantKind::Zero) return module_.zero(type);
    if (const ConstantId* known = constants_.find(id.index)) return *known;
    SmallVector<ConstantId> parts(constant.parts);
    for (ConstantId& part : parts) part = map(part);
    return constants_[id.index] = module_.composite(type, parts);
}

Value StoredPointers::pack(Builder& builder, Values indices) const {
    indices.resize(width_, module_.u32(0));
    return width_ == 1 ? indices[0] : builder.emit(Op::Construct, packed_type_, indices);
}

Values StoredPointers::unpack(Builder& builder, Value packed, uint32_t count) const {
    Values indices;
    for (uint32_t at = 0; at < count; ++at) indices.push_back(width_ == 1 ? packed : builder.extract(packed, at));
    return indices;
}

}  // namespace umber::passes::views
