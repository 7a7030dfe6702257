// What a host should know of the source, and the IR has no use for: the paths and generic arguments of the types in
// buffers, the variants that have no payload, and the constants. It lies beside a module, so no pass has to keep it.
#pragma once

#include <string>
#include <vector>

#include "ir/module.h"

namespace umber::ir {

using SourceTypeId = Id<struct SourceTypeTag>;

struct Variant {
    std::string name;
    uint32_t tag = 0;
};

struct SourceType {
    TypeId type;            ///< A `u32` for an enum without payloads.
    std::string name;       ///< Of a struct, enum or variant.
    std::string full_name;  ///< Such as `shapes::Pair<f32, 4>`.
    /// One for each field of `type`, or an array's element. None where the IR's type says all.
    std::vector<SourceTypeId> members;
    std::vector<Variant> variants;
    /// Of a `Ptr` whose target has a size. The target is also the one member, and may come later in the list.
    TypeId pointee;
    Layout pointee_layout = Layout::None;
};

struct SourceConstant {
    std::string path;  ///< Such as `shapes::MAX_SIDES`.
    bool is_option = false;
    SourceTypeId type;
    ConstantId value;
};

struct SourceInterface {
    IdVector<SourceTypeId, SourceType> types;
    WordMap<SourceTypeId> buffer_types;  ///< By global.
    std::vector<SourceConstant> constants;
};

}  // namespace umber::ir
