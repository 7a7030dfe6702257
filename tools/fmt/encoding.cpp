#include "tools/fmt/encoding.h"

#include "ir/support/utf8.h"

namespace umber::fmt {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf", kLittleEndianMark = "\xff\xfe", kBigEndianMark = "\xfe\xff";

void append_utf16(std::string& bytes, char32_t character, bool is_big_endian) {
    if (character > 0xffff) {
        append_utf16(bytes, 0xd800 + ((character - 0x10000) >> 10), is_big_endian);
        character = 0xdc00 + (character & 0x3ff);
    }
    const auto high = static_cast<char>(character >> 8), low = static_cast<char>(character & 0xff);
    bytes += {is_big_endian ? high : low, is_big_endian ? low : high};
}

}  // namespace

Encoding encoding_of(std::string_view bytes, std::string_view text) {
    Encoding encoding{.uses_crlf = text.substr(0, text.find('\n')).ends_with('\r')};
    for (const std::string_view mark : {kUtf8Mark, kLittleEndianMark, kBigEndianMark}) {
        if (bytes.starts_with(mark)) encoding.byte_order_mark = mark;
    }
    return encoding;
}

std::string encode(std::string_view text, const Encoding& encoding) {
    const std::string_view mark = encoding.byte_order_mark;
    std::string bytes(mark);
    const auto append = [&](char32_t character) {
        if (mark.empty() || mark == kUtf8Mark) return append_utf8(bytes, character);
        append_utf16(bytes, character, mark == kBigEndianMark);
    };
    while (!text.empty()) {
        const DecodedCharacter character = decode_utf8(text);
        if (character.value == '\n' && encoding.uses_crlf) append('\r');
        append(character.value);
        text.remove_prefix(character.length);
    }
    return bytes;
}

}  // namespace umber::fmt
