// The buffer into which a debug build writes its faults and printed lines. docs/checks.md describes it for hosts.
// Positions and sizes count 32-bit words.
#pragma once

#include <cstdint>
#include <string_view>

namespace umber::ir::report {

inline constexpr uint32_t kVersion = 1;
/// The buffer's name among an entry point's resources, which no parameter can have.
inline constexpr std::string_view kBufferName = "umber::reports";

struct Binding {
    uint32_t set = 0;
    uint32_t binding = 255;
};

enum class Kind : uint8_t { Index, Division, Texel, Assert, Print, Pointer };

// The header.
inline constexpr uint32_t kVersionWord = 0;
inline constexpr uint32_t kClaimedWord = 1;  ///< How many words after the header records have claimed.
inline constexpr uint32_t kLostFaultsWord = 2;
inline constexpr uint32_t kLostPrintsWord = 3;
inline constexpr uint32_t kHeaderSize = 4;

// A record.
inline constexpr uint32_t kSizeWord = 0;
inline constexpr uint32_t kSiteWord = 1;
inline constexpr uint32_t kStageWord = 2;       ///< An `ir::Stage`.
inline constexpr uint32_t kInvocationWord = 3;  ///< And the next two.
inline constexpr uint32_t kFirstValueWord = 6;
inline constexpr uint32_t kValueSize = 2;  ///< Every scalar is zero-extended to 64 bits, and its low half comes first.

}  // namespace umber::ir::report
