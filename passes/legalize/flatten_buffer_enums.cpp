// An enum becomes `{ tag, words }`. Its payloads start at its alignment, so the tag's field is made just that wide and
// that aligned, which leaves the words free to be plain `u32`s. The tag is the field's first lane.
#include "passes/legalize/flatten_buffer_enums.h"

#include <algorithm>
#include <array>
#include <vector>

#include "ir/layout.h"
#include "passes/legalize/retype_buffers.h"

namespace umber::passes {

using namespace ir;

namespace {

class FlatTypes {
public:
    FlatTypes(Module& module, PayloadWords words) : module_(module), layouts_(module.types), words_(words) {}

    /// `type` itself if no payload lies in it.
    TypeId of(TypeId type, Layout layout) {
        const Type& shape = module_.types[type];
        if (shape.kind < TypeKind::Array || shape.kind > TypeKind::Enum) return type;
        const uint64_t key = pair_key(type.index, static_cast<uint32_t>(layout));
        if (const TypeId* known = known_.find(key)) return *known;
        const TypeId flat = flatten(type, layout);
        return known_[key] = flat;
    }

private:
    TypeId flatten(TypeId type, Layout layout) {
        TypeTable& types = module_.types;
        const Type& shape = types[type];
        switch (shape.kind) {
            case TypeKind::Array: return types.array(of(shape.element, layout), shape.count, shape.spec_length);
            case TypeKind::UnsizedArray: return types.unsized_array(of(shape.element, layout));
            case TypeKind::Enum: return shape.fields.size() == 1 ? type : flatten_enum(type, layout);
            default: break;
        }
        SmallVector<Field> fields(shape.fields);
        for (Field& field : fields) field.type = of(field.type, layout);
        return types.structure(shape.name, fields);
    }

    TypeId flatten_enum(TypeId type, Layout layout) {
        TypeTable& types = module_.types;
        const TypeLayout bounds = layouts_.of(type, layout);
        const uint32_t widest_aligned_vector = layout == Layout::Scalar ? 4 : 16;
        const uint32_t lane_bytes = bounds.alignment > widest_aligned_vector ? 8 : 4;
        // An address is as aligned as a `u64`, and needs no 64-bit integers.
        const bool is_like_address = lane_bytes == 8 && bounds.alignment == 8;
        const TypeId tag = is_like_address
                               ? types.address()
                               : types.vector(types.integer(8 * lane_bytes, false), bounds.alignment / lane_bytes);

        uint32_t word_lanes = layout == Layout::Std140 ? 4 : 1;  // There, no array is tighter.
        if (layout == Layout::Std430 && words_ == PayloadWords::InVectors)
            word_lanes = std::min(bounds.alignment / 4, 4U);
        const uint64_t count = (bounds.size - bounds.alignment) / (uint64_t{4} * word_lanes);
        const TypeId words = types.array(types.vector(TypeTable::kU32, word_lanes),
                                         static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX)));
        const std::array fields{Field{module_.names.intern("tag"), tag}, Field{module_.names.intern("words"), words}};
        return types.structure(types[type].name, fields);
    }

    Module& module_;
    Layouts layouts_;
    PayloadWords words_;
    WordMap<TypeId> known_;
};

/// Gives up, with yes, when `steps_left` runs out: types share their parts, so a plain walk could take for ever.
bool may_hold_payload(const TypeTable& types, TypeId id, uint32_t& steps_left) {
    const Type& type = types[id];
    if (type.kind < TypeKind::Array || type.kind > TypeKind::Enum) return false;
    if (type.kind == TypeKind::Enum) return type.fields.size() > 1;
    if (steps_left == 0) return true;
    --steps_left;
    if (type.element) return may_hold_payload(types, type.element, steps_left);
    return std::ranges::any_of(type.fields,
                               [&](const Field& field) { return may_hold_payload(types, field.type, steps_left); });
}

bool may_hold_payload(const Module& module, const Global& global) {
    uint32_t steps_left = 64;
    return global.layout != Layout::None && may_hold_payload(module.types, global.type, steps_left);
}

}  // namespace

void flatten_buffer_enums(Module& module, PayloadWords read_only) {
    if (std::ranges::none_of(module.globals, [&](const Global& global) { return may_hold_payload(module, global); }))
        return;
    FlatTypes writable_types(module, PayloadWords::Single), read_only_types(module, read_only);
    std::vector<BufferChange> changes;
    for (const GlobalId id : module.globals.ids()) {
        const Global& global = module.globals[id];
        FlatTypes& flat_types = global.is_immutable() ? read_only_types : writable_types;
        const TypeId flat = global.layout == Layout::None ? global.type : flat_types.of(global.type, global.layout);
        if (flat != global.type) changes.push_back({.global = id, .type = flat, .layout = global.layout});
    }
    retype_buffers(module, changes);
}

}  // namespace umber::passes
