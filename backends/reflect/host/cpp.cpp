// Headers for C++, and the one for C that holds SPIR-V.
#include <cmath>
#include <set>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "backends/reflect/host/code.h"
#include "backends/reflect/host/lines.h"
#include "backends/reflect/host/model.h"
#include "ir/scalar_bits.h"

namespace umber::reflect {
namespace host {
namespace {

using ir::TypeKind;

constexpr std::string_view kCppReserved[] = {"std", "_payload", "_result"};

constexpr std::string_view kCppPadded = R"(// An element that the layout follows with N unused bytes.
template <class T, std::size_t N>
struct {0} {{
    T value{{}};
    std::byte _pad0[N]{{}};

    constexpr {0}() = default;
    constexpr {0}(const T& _payload) : value(_payload) {{}}
    constexpr {0}& operator=(const T& _payload) {{
        value = _payload;
        return *this;
    }}
    constexpr operator const T&() const {{ return value; }}
}};
)";

constexpr std::string_view kCppPointer =
    R"(// The device address of a T, as vkGetBufferDeviceAddress gives it. Zero is null.
template <class T>
struct {0} {{
    std::uint64_t address{{}};

    constexpr {0} operator+(std::uint64_t _payload) const {{ return {{address + _payload * sizeof(T)}}; }}
    constexpr bool operator==({0} _payload) const {{ return address == _payload.address; }}
    constexpr bool operator!=({0} _payload) const {{ return address != _payload.address; }}
}};
)";

/// The guard depends on the contents, so that two headers of one name clash aloud rather than one being skipped.
std::string guarded(std::string_view name, std::string_view contents) {
    constexpr std::string_view kEnd = "\n#endif\n";
    const std::string guard = as_word(format("UMBER {} {:016X}", name, XXH3_64bits(contents.data(), contents.size())));
    std::string text = format("/* {0} */\n#ifndef {1}\n#define {1}\n\n", kBanner, guard);
    text.reserve(text.size() + contents.size() + kEnd.size());
    text.append(contents).append(kEnd);
    return text;
}

std::string cpp_scalar(TypeKind kind, uint32_t bits) {
    if (kind == TypeKind::Float) return bits == 64 ? "double" : "float";
    return format("std::{}int{}_t", kind == TypeKind::Signed ? "" : "u", bits);
}

std::string float_literal(uint64_t bits, uint32_t width) {
    const double value = ir::float_value(bits, width);
    if (std::isfinite(value)) return float_digits(bits, width) + (width == 32 ? "f" : "");
    return format("{}std::numeric_limits<{}>::{}()", value < 0 ? "-" : "", cpp_scalar(TypeKind::Float, width),
                  std::isnan(value) ? "quiet_NaN" : "infinity");
}

class CppWriter {
public:
    CppWriter(const Model& model, std::string_view name) : model_(model), namespace_(format("shaders::{}", name)) {}

    std::string write() {
        for (const char* header : {"array", "cstddef", "cstdint", "cstring", "limits", "optional"}) {
            out_.add("#include <{}>", header);
        }
        out_.add("\nnamespace {} {{\n", namespace_);
        if (!model_.half.empty()) out_.add("// An f16.\nstruct {} {{\n    std::uint16_t bits{{}};\n}};\n", model_.half);
        if (!model_.padded.empty()) out_.add(kCppPadded, model_.padded);
        if (!model_.pointer.empty()) write_pointer_type();
        for (const Declaration& declaration : model_.declarations) write_declaration(declaration);
        for (const Value& constant : model_.constants) write_value(constant);
        if (!model_.constants.empty()) out_.blank();
        is_in_group_ = true;
        for (const Group& group : model_.groups) {
            write_group(group);
            out_.blank();
        }
        out_.add("}}  // namespace {}", namespace_);
        return out_.text();
    }

private:
    /// A pointer may lead to a type that is defined later.
    void write_pointer_type() {
        out_.add(kCppPointer, model_.pointer);
        for (const Declaration& declaration : model_.declarations) {
            const bool is_tags = declaration.kind == Declaration::Kind::Tags;
            out_.add("{} {}{};", is_tags ? "enum class" : "struct", declaration.name,
                     is_tags ? " : std::uint32_t" : "");
        }
        out_.blank();
    }

    std::string path_to(const std::string& name) const {
        return is_in_group_ || members_.contains(name) ? format("::{}::{}", namespace_, name) : name;
    }

    /// A `bool` is four bytes in a buffer, but not in a constant.
    std::string spell(const TypeUse& type, bool is_constant = false) const {
        std::string text = !type.name.empty()                             ? path_to(type.name)
                           : type.scalar == TypeKind::Bool && is_constant ? "bool"
                                                                          : cpp_scalar(type.scalar, type.bits);
        for (const auto& [kind, count] : type.wrappers) {
            using enum TypeUse::Wrapper::Kind;
            text = kind == Pointer
                       ? format("{}<{}>", path_to(model_.pointer), text)
                       : format("{}<{}, {}>", kind == Padding ? path_to(model_.padded) : "std::array", text, count);
        }
        return text;
    }

    void write_declaration(const Declaration& declaration) {
        out_.add("// {}", declaration.comment);
        if (declaration.kind == Declaration::Kind::Tags) {
            out_.add("enum class {} : std::uint32_t {{", declaration.name);
            for (const Variant& variant : declaration.variants) out_.add("    {} = {},", variant.name, variant.tag);
            out_.add("}};");
        } else {
            write_struct(declaration);
        }
        for (const std::string& alias : declaration.aliases) out_.add("using {} = {};", alias, declaration.name);
        out_.blank();
    }

    void write_struct(const Declaration& declaration) {
        for (const Field& field : declaration.fields) members_.insert(field.name);
        for (const Variant& variant : declaration.variants) members_.insert({variant.name, variant.accessor});
        if (declaration.packing != 0) out_.add("#pragma pack(push, {})", declaration.packing);
        out_.add("struct {} {{", declaration.name);
        out_.indent();
        for (const Field& field : declaration.fields) {
            if (field.type) {
                out_.add("{} {}{{}};{}{}", spell(*field.type), field.name, field.comment.empty() ? "" : "  // ",
                         field.comment);
            } else {
                out_.add("std::byte {}[{}]{{}};", field.name, field.size);
            }
        }
        for (const Variant& variant : declaration.variants) write_variant(declaration, variant);
        out_.outdent();
        out_.add("}};");
        if (declaration.packing != 0) out_.add("#pragma pack(pop)");
        members_.clear();

        if (declaration.size != 0) out_.add("static_assert(sizeof({}) == {});", declaration.name, declaration.size);
        for (const Field& field : declaration.fields) {
            out_.add("static_assert(offsetof({}, {}) == {});", declaration.name, field.name, field.offset);
        }
    }

    void write_variant(const Declaration& declaration, const Variant& variant) {
        const std::string tag =
            format("{}::{}", spell(declaration.fields[0].type.value_or(TypeUse())), variant.tag_name);
        std::string parameters;
        for (const Variant::Parameter& parameter : variant.parameters) {
            parameters +=
                format("{}const {}& {}", parameters.empty() ? "" : ", ", spell(parameter.type), parameter.name);
        }
        out_.add("\nstatic {0} {1}({2}) {{\n    {0} _result;\n    _result.tag = {3};", declaration.name, variant.name,
                 parameters, tag);
        if (!variant.payload) return out_.add("    return _result;\n}}");

        const std::string payload = spell(*variant.payload);
        const bool is_whole = variant.parameters[0].field.empty();
        if (!is_whole) {
            out_.add("    {} _payload;", payload);
            for (const auto& [name, type, field] : variant.parameters) out_.add("    _payload.{} = {};", field, name);
        }
        out_.add("    std::memcpy(_result.payload, &{0}, sizeof({0}));\n    return _result;\n}}",
                 is_whole ? variant.parameters[0].name : "_payload");
        out_.add(R"(std::optional<{0}> {1}() const {{
    if (tag != {2}) return std::nullopt;
    {0} _payload;
    std::memcpy(static_cast<void*>(&_payload), payload, sizeof(_payload));
    return _payload;
}})",
                 payload, variant.accessor, tag);
    }

    std::string scalar_literal(const TypeUse& type, uint64_t bits) const {
        if (!type.name.empty()) return format("{}{{{}u}}", path_to(type.name), bits);
        if (type.scalar == TypeKind::Bool) return bits != 0 ? "true" : "false";
        if (type.scalar == TypeKind::Float) return float_literal(bits, type.bits);
        if (type.scalar == TypeKind::Unsigned) return format("{}u", bits);
        // The least of them has no literal.
        return bits == ir::sign_bit(64) ? "INT64_MIN" : format("{}", ir::sign_extend(bits, type.bits));
    }

    std::string literal(const Value& value, size_t depth, size_t& next) const {
        if (depth == 0) return scalar_literal(value.type, value.scalars[next++]);
        std::string text;
        for (uint64_t i = 0; i < value.type.wrappers[depth - 1].count; ++i) {
            text += (i == 0 ? "" : ", ") + literal(value, depth - 1, next);
        }
        return "{{" + text + "}}";
    }

    void write_value(const Value& value) {
        size_t next = 0;
        out_.add("inline constexpr {} {} = {};", spell(value.type, true), value.name,
                 literal(value, value.type.wrappers.size(), next));
    }

    void write_group(const Group& group) {
        if (!group.comment.empty()) out_.add("// {}", group.comment);
        out_.add("namespace {} {{", group.name);
        out_.indent();
        if (group.symbol) {
            out_.add("inline constexpr char symbol[] = {};", as_string_literal(*group.symbol, Language::Cpp));
        }
        for (const Value& value : group.values) write_value(value);
        for (const auto& [name, type] : group.aliases) out_.add("using {} = {};", name, spell(type));
        for (const Group& member : group.groups) write_group(member);
        out_.outdent();
        out_.add("}}");
    }

    const Model& model_;
    std::string namespace_;
    Lines out_;
    // A member would hide a type of its name.
    std::set<std::string> members_;
    bool is_in_group_ = false;
};

}  // namespace
}  // namespace host

std::string write_cpp(const Program& program, std::string_view name) {
    host::Scope scope(host::Language::Cpp);
    scope.reserve("std");
    const std::string identifier = scope.claim(name);
    const host::Model model = host::make_model(program, host::Language::Cpp, host::kCppReserved);
    return host::guarded(identifier, host::CppWriter(model, identifier).write());
}

std::string as_guarded_header(std::string_view name, std::string_view contents) {
    return host::guarded(name, contents);
}

std::string write_c_header(List<uint32_t> words, std::string_view name) {
    constexpr size_t kWordsInLine = 8;
    const std::string identifier = host::as_identifier(format("{} spv", name), host::Language::Cpp);
    std::string text = format(
        "#include <stdint.h>\n\n#ifdef __GNUC__\n__attribute__((unused))\n#endif\nstatic const uint32_t {}[{}] = {{",
        identifier, words.size());
    for (size_t i = 0; i < words.size(); ++i)
        text += format("{}0x{:08x},", i % kWordsInLine == 0 ? "\n    " : " ", words[i]);
    return host::guarded(identifier, text + "\n};\n");
}

}  // namespace umber::reflect
