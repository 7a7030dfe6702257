// What the code for a host declares, with every name chosen, so that each language's writer only has to spell it.
//
// Padding is always a field of its own, and no type asks for more alignment than its scalars do. So a type depends on
// its offsets alone, and layouts that agree on those share it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/reflect/host/names.h"
#include "backends/reflect/program.h"

namespace umber::reflect::host {

/// A scalar or a declared type, perhaps in arrays or behind pointers.
struct TypeUse {
    struct Wrapper {
        /// The value `count` times, the value and then `count` bytes, or the value's address.
        enum class Kind : uint8_t { Array, Padding, Pointer };

        Kind kind = Kind::Array;
        uint64_t count = 0;
    };

    std::string name;  ///< Of a declared type; empty for a scalar.
    ir::TypeKind scalar = ir::TypeKind::Unsigned;
    uint32_t bits = 32;
    std::vector<Wrapper> wrappers;  ///< The innermost first.
};

struct Field {
    std::string name;
    std::optional<TypeUse> type;  ///< None for plain bytes.
    uint64_t offset = 0;
    uint64_t size = 0;
    std::string comment;
};

struct Variant {
    struct Parameter {
        std::string name;
        TypeUse type;
        std::string field;  ///< Of the payload; empty if the parameter is the whole of it.
    };

    std::string name;
    uint32_t tag = 0;
    // Of an enum with payloads.
    std::string tag_name;
    std::string accessor;
    std::optional<TypeUse> payload;
    std::vector<Parameter> parameters;
};

struct Declaration {
    enum class Kind : uint8_t {
        Struct,
        Tags,  ///< An enum without payloads, or the tag of another.
        Enum,  ///< Its fields are `tag`, perhaps padding, and `payload`.
    };

    Kind kind = Kind::Struct;
    std::string name;
    std::string comment;
    std::vector<std::string> aliases;
    uint64_t size = 0;
    /// If not 0, the alignment must be lowered to this, or the host would pad the end of what precedes a slice.
    uint32_t packing = 0;
    std::vector<Field> fields;
    std::vector<Variant> variants;
};

struct Value {
    std::string name;
    TypeUse type;
    std::vector<uint64_t> scalars;
};

/// A namespace or a module.
struct Group {
    struct Alias {
        std::string name;
        TypeUse type;
    };

    std::string name;
    std::string comment;
    std::optional<std::string> symbol;  ///< Of an entry point.
    std::vector<Value> values;
    std::vector<Alias> aliases;
    std::vector<Group> groups;
};

struct Model {
    std::vector<Declaration> declarations;  ///< Each after those that it holds.
    std::vector<Value> constants;
    std::vector<Group> groups;
    /// The names of the types for an element with padding after it, for an `f16` and for a `Ptr`. Empty if there is no
    /// need.
    std::string padded;
    std::string half;
    std::string pointer;
};

/// The writer keeps `reserved` for itself, in every namespace.
Model make_model(const Program& program, Language language, List<std::string_view> reserved);

/// The fewest digits that give a finite float of 32 or 64 bits, always with a point or an exponent.
std::string float_digits(uint64_t bits, uint32_t width);

}  // namespace umber::reflect::host
