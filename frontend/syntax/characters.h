#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ir/support/ascii.h"

namespace umber::syntax {

constexpr bool is_ascii(char c) { return static_cast<uint8_t>(c) < 0x80; }

inline constexpr auto kWordBytes = [] {
    std::array<bool, 256> table{};
    for (size_t c = 0; c < table.size(); ++c) {
        table[c] = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
    }
    return table;
}();

/// An ASCII letter, digit or underscore.
constexpr bool is_word_byte(char c) { return kWordBytes[static_cast<uint8_t>(c)]; }
constexpr bool is_word_start(char c) { return is_word_byte(c) && !is_digit(c); }

/// Whether a character beyond ASCII may stand in a name. It goes by blocks, so it admits a little more than Rust does.
bool is_name_character(char32_t character, bool is_first);

/// A character that word processors and web pages put in place of ASCII.
struct Lookalike {
    char32_t character;
    std::string_view name;
    std::string_view twin;  ///< Empty for an invisible character.
};

/// Null if `character` is not one.
const Lookalike* find_lookalike(char32_t character);

}  // namespace umber::syntax
