#include "ir/support/utf8.h"

namespace umber {

DecodedCharacter decode_utf8(std::string_view text) {
    constexpr DecodedCharacter kInvalid{0xfffd, 1, false};
    constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<uint8_t>(text[0]);
    if (lead < 0x80) return {lead, 1, true};
    if (lead < 0xc2 || lead > 0xf4) return kInvalid;
    const uint32_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (text.size() < length) return kInvalid;
    char32_t value = lead & (0x7fU >> length);
    for (uint32_t i = 1; i < length; ++i) {
        if (!is_utf8_continuation(text[i])) return kInvalid;
        value = value << 6 | (static_cast<uint8_t>(text[i]) & 0x3fU);
    }
    const bool is_surrogate = value >= 0xd800 && value <= 0xdfff;
    if (value < kSmallest[length] || value > 0x10ffff || is_surrogate) return kInvalid;
    return {value, length, true};
}

void append_utf8(std::string& text, char32_t character) {
    constexpr char32_t kLeadBits[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t trailing = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text += static_cast<char>(kLeadBits[trailing] | character >> (6 * trailing));
    while (trailing-- > 0) text += static_cast<char>(0x80 | ((character >> (6 * trailing)) & 0x3f));
}

}  // namespace umber
