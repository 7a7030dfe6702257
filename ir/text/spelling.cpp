#include "ir/text/spelling.h"

#include <algorithm>

#include "ir/support/format.h"

namespace umber::ir::text {
namespace {

struct Alias {
    std::string_view word;
    TypeKind kind;
    uint32_t bits;
};

constexpr Alias kScalars[] = {
    {"f32", TypeKind::Float, 32},  {"u32", TypeKind::Unsigned, 32}, {"i32", TypeKind::Signed, 32},
    {"bool", TypeKind::Bool, 0},   {"f16", TypeKind::Float, 16},    {"f64", TypeKind::Float, 64},
    {"u8", TypeKind::Unsigned, 8}, {"u16", TypeKind::Unsigned, 16}, {"u64", TypeKind::Unsigned, 64},
    {"i8", TypeKind::Signed, 8},   {"i16", TypeKind::Signed, 16},   {"i64", TypeKind::Signed, 64},
};

constexpr Alias kVectors[] = {
    {"vec", TypeKind::Float, 32}, {"uvec", TypeKind::Unsigned, 32}, {"ivec", TypeKind::Signed, 32},
    {"bvec", TypeKind::Bool, 0},  {"hvec", TypeKind::Float, 16},    {"dvec", TypeKind::Float, 64},
};

constexpr std::string_view kKeywords[] = {
    "vec",      "mat",   "image", "sampled", "coop",    "spirv",  "sampler", "comparison_sampler",
    "true",     "false", "zero",  "undef",   "precise", "unroll", "address", "acceleration_structure",
    "ray_query"};

}  // namespace

std::optional<NumericName> numeric_name(std::string_view word) {
    for (const Alias& scalar : kScalars) {
        if (word == scalar.word) return NumericName{scalar.kind, scalar.bits};
    }
    const auto is_count = [](char c) { return c >= '2' && c <= '4'; };
    if (word.size() < 4 || !is_count(word.back())) return std::nullopt;
    const auto rows = static_cast<uint32_t>(word.back() - '0');
    const std::string_view stem = word.substr(0, word.size() - 1);
    for (const Alias& vector : kVectors) {
        if (stem == vector.word) return NumericName{vector.kind, vector.bits, rows};
    }
    if (stem == "mat") return NumericName{.rows = rows, .columns = rows};
    if (stem.size() == 5 && stem.starts_with("mat") && is_count(stem[3]) && stem[4] == 'x') {
        return NumericName{.rows = rows, .columns = static_cast<uint32_t>(stem[3] - '0')};
    }
    return std::nullopt;
}

TypeId numeric_type(TypeTable& types, const NumericName& name) {
    TypeId type = TypeTable::kBool;
    if (name.kind == TypeKind::Float) {
        type = types.floating(name.bits);
    } else if (name.kind != TypeKind::Bool) {
        type = types.integer(name.bits, name.kind == TypeKind::Signed);
    }
    type = types.vector(type, name.rows);
    return name.columns == 1 ? type : types.matrix(type, name.columns);
}

bool is_reserved(std::string_view word) {
    return numeric_name(word) || std::find(std::begin(kKeywords), std::end(kKeywords), word) != std::end(kKeywords);
}

std::string_view source_name(std::string_view name) {
    if (name.empty() || is_digit(name.front())) return {};
    const size_t last = name.find_last_not_of("0123456789");
    return name[last] == '.' && last + 1 < name.size() ? name.substr(0, last) : name;
}

std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (c == '"' || c == '\\') result += '\\';
        result += byte < 0x20 || byte == 0x7f ? format("\\x{:02x}", byte) : std::string(1, c);
    }
    return result + '"';
}

std::string quoted_if_needed(std::string_view name) {
    return !name.empty() && std::all_of(name.begin(), name.end(), is_name_character) ? std::string(name) : quoted(name);
}

}  // namespace umber::ir::text
