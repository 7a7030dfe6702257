#include "passes/optimize/pieces.h"

#include <algorithm>

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kMaxPieces = 64;

bool has_fields(const Type& type) { return type.kind == TypeKind::Struct || type.kind == TypeKind::Enum; }

/// Takes from `budget` the pieces that a type falls into. Returns whether there were enough.
bool fits(const TypeTable& types, TypeId type, uint32_t& budget) {
    if (!has_fields(types[type])) return budget-- != 0;
    return std::ranges::all_of(types[type].fields, [&](const Field& field) { return fits(types, field.type, budget); });
}

void add_pieces(Builder& builder, Value value, Values& pieces) {
    const Type& type = builder.module().types[builder.type_of(value)];
    if (!has_fields(type)) return pieces.push_back(value);
    for (uint32_t field = 0; field < type.fields.size(); ++field)
        add_pieces(builder, builder.extract(value, field), pieces);
}

Value assemble_from(Builder& builder, TypeId id, const Value*& pieces) {
    const Type& type = builder.module().types[id];
    if (!has_fields(type)) return *pieces++;
    Values members;
    for (const Field& field : type.fields) members.push_back(assemble_from(builder, field.type, pieces));
    return builder.emit(Op::Construct, id, members);
}

}  // namespace

bool falls_into_pieces(const TypeTable& types, TypeId type) {
    uint32_t budget = kMaxPieces;
    return has_fields(types[type]) && fits(types, type, budget);
}

Values pieces_of(Builder& builder, List<Value> values) {
    Values pieces;
    for (const Value value : values) {
        if (falls_into_pieces(builder.module().types, builder.type_of(value))) {
            add_pieces(builder, value, pieces);
        } else {
            pieces.push_back(value);
        }
    }
    return pieces;
}

Value join_pieces(Builder& builder, TypeId type, const Value*& pieces) {
    return falls_into_pieces(builder.module().types, type) ? assemble_from(builder, type, pieces) : *pieces++;
}

}  // namespace umber::passes
