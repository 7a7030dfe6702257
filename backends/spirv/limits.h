// The "universal limits" of SPIR-V, past which a module is invalid.
#pragma once

#include <cstdint>
#include <string_view>

#include "ir/support/diagnostics.h"

namespace umber::spirv {

struct Limit {
    uint64_t most;
    std::string_view things;
    std::string_view help;

    void report(Span span, Diagnostics& diagnostics) const;
    /// Throws `LimitExceeded` if `count` is too many.
    void enforce(uint64_t count) const;
};

/// Abandons a module that only its writing shows to be too large. It never leaves `emit`.
struct LimitExceeded {
    const Limit* limit;
};

inline void Limit::enforce(uint64_t count) const {
    if (count > most) throw LimitExceeded{this};
}

inline constexpr Limit kIds{4'194'302, "values in one module", "split the shader, or copy less data by value"};
inline constexpr Limit kInstructionWords{65'535, "words in one instruction", "split what is written here in two"};
inline constexpr Limit kListedElements{65'532, "elements in an array that lists them", "keep the data in a buffer"};
inline constexpr Limit kStructMembers{16'383, "fields in a struct", "use an array, or nest some fields in a struct"};
/// An access chain has 255 indices, and needs three of them for a buffer's block, a column and a lane.
inline constexpr Limit kTypeDepth{252, "levels of nesting in a type", "flatten the type"};
inline constexpr Limit kBufferBytes{UINT32_MAX, "bytes in a buffer's type", "use a slice, which has no fixed length"};
inline constexpr Limit kSwitchCases{16'383, "values in a `match`", "look the answer up in a constant array"};
inline constexpr Limit kParameters{255, "parameters of a function", "pass some of them in a struct"};
inline constexpr Limit kNesting{1'023, "levels of nested control flow", "move inner levels to a function"};
inline constexpr Limit kGlobals{65'535, "global variables", "merge some constant tables or `shared` variables"};
inline constexpr Limit kLocals{524'287, "variables in a function", "split the function"};

}  // namespace umber::spirv
