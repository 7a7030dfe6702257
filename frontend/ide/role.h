#pragma once

#include <cstdint>

namespace umber::ide {

/// What a piece of source is, as finely as an editor's icons and colours tell apart.
enum class Role : uint8_t {
    Module,
    Struct,
    Enum,
    Variant,
    Trait,
    Impl,
    Type,  ///< An alias or a primitive type.
    GenericParam,
    Function,
    Method,
    Constant,
    Macro,
    Field,
    Variable,
    Parameter,
    Label,
    Attribute,
    Keyword,
    Comment,
    String,
    Number,
};

}  // namespace umber::ide
