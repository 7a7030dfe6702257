#pragma once

#include "ir/stage.h"
#include "ir/types.h"

namespace umber::ir {

enum class Builtin : uint8_t {
    None,
#define UMBER_BUILTIN(Name, ...) Name,
#include "ir/builtins.def"
};

/// A row of builtins.def.
struct BuiltinInfo {
    static constexpr uint32_t kAnyLength = UINT32_MAX;
    static constexpr uint32_t kFourColumns = UINT32_MAX - 1;  ///< The length of a matrix.

    Builtin builtin;
    std::string_view attribute;
    StageSet input_of;
    StageSet output_of;
    TypeId scalar;
    uint32_t lanes;
    uint32_t length;  ///< 0 if it is no array.
};

/// All but `None`.
List<BuiltinInfo> builtins();
const BuiltinInfo& info(Builtin builtin);

/// Whether it belongs to a vertex, and so passes through tessellation and geometry shaders with the rest of one.
bool is_per_vertex(Builtin builtin);

/// Whether `type` is one that the builtin can have.
bool is_type_of(const BuiltinInfo& builtin, const TypeTable& types, TypeId type);
/// For messages: "an input of a fragment shader", or that and "an output of ...".
std::string describe_places(const BuiltinInfo& builtin);

}  // namespace umber::ir
