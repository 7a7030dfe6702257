// The types of generated programs. Each implements the prelude's trait `Value`.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace umber::fuzz {

struct TypeInfo;
using Type = std::shared_ptr<const TypeInfo>;

/// One way to build a record: a tuple and a struct have one, and an enum has several.
struct Variant {
    std::string path;  ///< As a pattern writes it. Empty for a tuple.
    std::vector<Type> fields;
    bool has_names = false;

    std::string field_name(size_t index) const;
    /// The variant with one text for each field, as an expression or a pattern. `more` follows the last.
    std::string with(const std::vector<std::string>& texts, const std::string& more = "") const;
};

struct TypeInfo {
    enum class Kind : uint8_t { Bool, Int, Float, Vector, Array, Slice, Tuple, Struct, Enum, Option, Result, Generic };

    Kind kind = Kind::Bool;
    std::string name;  ///< Its spelling, which is also its identity.
    uint32_t bits = 0;
    bool is_signed = false;
    Type element;
    uint32_t length = 0;  ///< Of a slice, the most that it can be.
    std::vector<Variant> variants;

    uint32_t scalar_count = 1;
    bool is_ordered = true;   ///< Whether it has `<`.
    bool is_generic = false;  ///< Whether it mentions the parameter `T`.

    bool is_sequence() const { return kind == Kind::Array || kind == Kind::Slice; }
    bool has_fields() const { return kind == Kind::Tuple || kind == Kind::Struct; }
    bool has_tag() const { return kind == Kind::Enum || kind == Kind::Option || kind == Kind::Result; }
};
using Kind = TypeInfo::Kind;

/// No array or slice is empty, or longer than this.
constexpr uint32_t kMaxLength = 5;

Type bool_type();
Type int_type(uint32_t bits, bool is_signed);
Type u32_type();
Type float_type(uint32_t bits);
Type generic_type();
Type vector_of(const Type& element, uint32_t length);
Type array_of(const Type& element, uint32_t length);
Type slice_of(const Type& element);
Type tuple_of(const Type& first, const Type& second);
Type option_of(const Type& value);
Type result_of(const Type& value, const Type& error);
Type record(Kind kind, std::string name, std::vector<Variant> variants);

/// `type` with `argument` in place of `T`.
Type substitute(const Type& type, const Type& argument);

std::string join(const std::vector<std::string>& texts, const char* separator = ", ");

}  // namespace umber::fuzz
