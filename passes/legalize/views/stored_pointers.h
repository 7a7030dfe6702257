#pragma once

#include "ir/builder.h"

namespace umber::passes::views {

/// What becomes of a pointer that is handled as data: its indices, in a `u32` or a tuple of them. All pointers get
/// the same room, so that a type maps to one type and no value ever needs converting.
class StoredPointers {
public:
    StoredPointers(ir::Module& module, uint32_t most_indices);

    ir::TypeId map(ir::TypeId type);
    ir::ConstantId map(ir::ConstantId constant);

    ir::Value pack(ir::Builder& builder, ir::Values indices) const;
    ir::Values unpack(ir::Builder& builder, ir::Value packed, uint32_t count) const;

private:
    ir::TypeId map_aggregate(const ir::Type& type);

    ir::Module& module_;
    uint32_t width_;
    ir::TypeId packed_type_ = ir::TypeTable::kU32;
    WordMap<ir::TypeId> types_;
    WordMap<ir::ConstantId> constants_;
};

}  // namespace umber::passes::views
