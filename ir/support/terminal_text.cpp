#include "ir/support/terminal_text.h"

#include <algorithm>
#include <span>

#include "ir/support/utf8.h"

namespace umber {
namespace {

constexpr uint32_t kTabWidth = 4;

struct CharacterRange {
    char32_t first, last;
};

constexpr CharacterRange kUnprintable[] = {{0x80, 0x9f},     {0xad, 0xad},     {0x61c, 0x61c},  {0x200b, 0x200f},
                                           {0x2028, 0x202e}, {0x2060, 0x206f}, {0xfeff, 0xfeff}};
constexpr CharacterRange kCombining[] = {{0x300, 0x36f},   {0x483, 0x489},   {0x591, 0x5bd},   {0x64b, 0x65f},
                                         {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0x20d0, 0x20ff}, {0x3099, 0x309a},
                                         {0xfe00, 0xfe0f}, {0xfe20, 0xfe2f}};
constexpr CharacterRange kWide[] = {{0x1100, 0x115f},   {0x2e80, 0x303e},   {0x3041, 0xa4cf},   {0xac00, 0xd7a3},
                                    {0xf900, 0xfaff},   {0xfe30, 0xfe6f},   {0xff00, 0xff60},   {0xffe0, 0xffe6},
                                    {0x1f300, 0x1f64f}, {0x1f680, 0x1f6ff}, {0x1f900, 0x1faff}, {0x20000, 0x3fffd}};

bool contains(std::span<const CharacterRange> ranges, char32_t character) {
    return std::ranges::any_of(
        ranges, [&](CharacterRange range) { return character >= range.first && character <= range.last; });
}

char32_t visible_form(char32_t character) {
    constexpr char32_t kControlPictures = 0x2400, kDeletePicture = 0x2421, kReplacement = 0xfffd;
    if (character < ' ') return kControlPictures + character;
    if (character < 0x7f) return character;
    if (character == 0x7f) return kDeletePicture;
    return contains(kUnprintable, character) ? kReplacement : character;
}

uint32_t width_of(char32_t character) {
    if (character < 0x80) return character == '\t' ? kTabWidth : 1;
    if (contains(kCombining, character)) return 0;
    return contains(kWide, character) ? 2 : 1;
}

std::string_view escape_sequence(TextStyle style) {
    switch (style) {
        case TextStyle::Plain: break;
        case TextStyle::Strong: return "\x1b[1m";
        case TextStyle::Error: return "\x1b[1;31m";
        case TextStyle::Warning: return "\x1b[1;33m";
        case TextStyle::Frame: return "\x1b[1;34m";
        case TextStyle::Addition: return "\x1b[1;32m";
    }
    return "\x1b[0m";
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const DecodedCharacter character = decode_utf8(text);
        text.remove_prefix(character.length);
        if (character.value == '\t') {
            result.append(kTabWidth, ' ');
        } else {
            append_utf8(result, visible_form(character.value));
        }
    }
    return result;
}

uint32_t display_width(std::string_view text) {
    uint32_t width = 0;
    while (!text.empty()) {
        const DecodedCharacter character = decode_utf8(text);
        text.remove_prefix(character.length);
        width += width_of(character.value);
    }
    return width;
}

StyledText& StyledText::add(std::string_view text, TextStyle style) {
    const bool is_colored = use_color_ && style != TextStyle::Plain && !text.empty();
    if (is_colored) text_ += escape_sequence(style);
    text_ += printable(text);
    if (is_colored) text_ += escape_sequence(TextStyle::Plain);
    return *this;
}

StyledText& StyledText::repeat(char character, size_t count, TextStyle style) {
    return add(std::string(count, character), style);
}

void StyledText::end_line() {
    while (text_.ends_with(' ')) text_.pop_back();
    text_ += '\n';
}

}  // namespace umber
