#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace umber {

struct DecodedCharacter {
    char32_t value;   ///< U+FFFD if the bytes are not valid.
    uint32_t length;  ///< In bytes; 1 if they are not valid.
    bool is_valid;
};

/// The first character of `text`, which must not be empty.
DecodedCharacter decode_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t character);

constexpr bool is_utf8_continuation(char byte) { return (static_cast<uint8_t>(byte) & 0xc0) == 0x80; }

}  // namespace umber
