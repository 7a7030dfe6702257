// The words of the text form, which the printer and the parser share.
#pragma once

#include <string>

#include "ir/module.h"
#include "ir/support/ascii.h"

namespace umber::ir::text {

inline constexpr uint32_t kVersion = 1;

// Each is indexed by its enum. A value that goes without saying has an empty word.
inline constexpr std::string_view kStageWords[] = {
#define UMBER_STAGE(Name, word, ...) word,
#include "ir/stages.def"
};
inline constexpr std::string_view kSpaceWords[] = {
    "storage",       "uniform",        "push",          "handle", "workgroup", "task_payload", "ray_payload",
    "callable_data", "hit_attributes", "shader_record", "input",  "output",    "constant",     "device"};
inline constexpr std::string_view kLayoutWords[] = {"", "std140", "std430", "scalar"};
inline constexpr std::string_view kInterpolationWords[] = {"", "flat", "noperspective"};
inline constexpr std::string_view kSamplingWords[] = {"", "centroid", "sample"};
inline constexpr std::string_view kInliningWords[] = {"", "inline", "noinline"};
inline constexpr std::string_view kDescriptorCountWords[] = {"", "descriptors", "unbounded"};
inline constexpr std::string_view kDimensionWords[] = {"1d", "2d", "3d", "cube", "buffer", "attachment"};
inline constexpr std::string_view kMatrixUseWords[] = {"a", "b", "accumulator"};
inline constexpr std::string_view kBuiltinWords[] = {
    "",
#define UMBER_BUILTIN(Name, word, ...) word,
#include "ir/builtins.def"
};
inline constexpr std::string_view kFormatWords[] = {
    "",
#define UMBER_IMAGE_FORMAT(Name, word, ...) word,
#include "ir/image_formats.def"
};

/// The counts among an entry point's modes.
inline constexpr std::pair<std::string_view, uint32_t PrimitiveModes::*> kModeCounts[] = {
    {"input_vertices", &PrimitiveModes::input_vertices},
    {"output_vertices", &PrimitiveModes::output_vertices},
    {"output_primitives", &PrimitiveModes::output_primitives},
    {"invocations", &PrimitiveModes::invocations}};

template <class Enum>
std::string_view word_for(List<std::string_view> words, Enum value) {
    return words[static_cast<size_t>(value)];
}

/// The word after an op that makes its immediate 1, if it has such a word.
constexpr std::string_view switch_word(Op op) {
    return op == Op::CoopMulAdd ? "saturating" : op == Op::CoopLoad || op == Op::CoopStore ? "column_major" : "";
}

constexpr bool is_name_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.';
}

/// A scalar, vector or matrix that one word names, such as `u8`, `ivec3` or `mat4x3`.
struct NumericName {
    TypeKind kind = TypeKind::Float;
    uint32_t bits = 32;
    uint32_t rows = 1;
    uint32_t columns = 1;
};
std::optional<NumericName> numeric_name(std::string_view word);
TypeId numeric_type(TypeTable& types, const NumericName& name);

/// Whether a struct of this name needs quotes, because the bare word means something else.
bool is_reserved(std::string_view word);
/// The source name that a name of the text stands for; empty if there is none.
std::string_view source_name(std::string_view name);
std::string quoted(std::string_view text);
std::string quoted_if_needed(std::string_view name);

/// The text of a symbol. An immediate that was left at its default may be no symbol at all, and is then empty.
inline std::string_view text_of(const Module& module, Symbol symbol) {
    return symbol.index < module.names.size() ? module.names.text(symbol) : std::string_view();
}

}  // namespace umber::ir::text
