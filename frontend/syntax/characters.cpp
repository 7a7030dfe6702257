#include "frontend/syntax/characters.h"

#include <algorithm>

namespace umber::syntax {
namespace {

struct Block {
    char32_t first, last;
    bool may_start = true;
};

constexpr Block kNameBlocks[] = {
    {0xaa, 0xaa},     {0xb5, 0xb5},          {0xba, 0xba},       {0xc0, 0xd6},       {0xd8, 0xf6},
    {0xf8, 0x2c1},    {0x300, 0x36f, false}, {0x370, 0x37d},     {0x386, 0x61a},     {0x620, 0x115e},
    {0x1161, 0x167f}, {0x1681, 0x180a},      {0x1810, 0x1fbc},   {0x1fc2, 0x1ffc},   {0x2071, 0x2071},
    {0x207f, 0x207f}, {0x2090, 0x209c},      {0x210a, 0x2113},   {0x2124, 0x2138},   {0x2c00, 0x2dff},
    {0x3005, 0x3007}, {0x3041, 0x3163},      {0x3165, 0x31ff},   {0x3400, 0xd7ff},   {0xf900, 0xfdcf},
    {0xfe70, 0xfefc}, {0xff66, 0xff9f},      {0x10000, 0x1cfff}, {0x1d400, 0x1d7ff}, {0x20000, 0x323af},
};

constexpr Lookalike kLookalikes[] = {
    {0x00a0, "a no-break space", " "},
    {0x00ad, "a soft hyphen", ""},
    {0x00b4, "an acute accent", "'"},
    {0x00b7, "a middle dot", "*"},
    {0x00d7, "a multiplication sign", "*"},
    {0x00f7, "a division sign", "/"},
    {0x037e, "a Greek question mark", ";"},
    {0x2002, "an en space", " "},
    {0x2003, "an em space", " "},
    {0x2004, "a three-per-em space", " "},
    {0x2005, "a four-per-em space", " "},
    {0x2006, "a six-per-em space", " "},
    {0x2007, "a figure space", " "},
    {0x2008, "a punctuation space", " "},
    {0x2009, "a thin space", " "},
    {0x200a, "a hair space", " "},
    {0x200b, "a zero-width space", ""},
    {0x200c, "a zero-width non-joiner", ""},
    {0x200d, "a zero-width joiner", ""},
    {0x200e, "a left-to-right mark", ""},
    {0x200f, "a right-to-left mark", ""},
    {0x2010, "a Unicode hyphen", "-"},
    {0x2011, "a no-break hyphen", "-"},
    {0x2012, "a figure dash", "-"},
    {0x2013, "an en dash", "-"},
    {0x2014, "an em dash", "-"},
    {0x2018, "a curly quote", "'"},
    {0x2019, "a curly quote", "'"},
    {0x201c, "a curly quote", "\""},
    {0x201d, "a curly quote", "\""},
    {0x201e, "a low curly quote", "\""},
    {0x2026, "an ellipsis", ".."},
    {0x2028, "a line separator", " "},
    {0x2029, "a paragraph separator", " "},
    {0x202f, "a narrow no-break space", " "},
    {0x2044, "a fraction slash", "/"},
    {0x205f, "a mathematical space", " "},
    {0x2060, "a word joiner", ""},
    {0x2192, "an arrow", "->"},
    {0x21d2, "a double arrow", "=>"},
    {0x2212, "a Unicode minus sign", "-"},
    {0x2215, "a division slash", "/"},
    {0x2217, "an asterisk operator", "*"},
    {0x2260, "a not-equal sign", "!="},
    {0x2264, "a less-or-equal sign", "<="},
    {0x2265, "a greater-or-equal sign", ">="},
    {0x22c5, "a dot operator", "*"},
    {0x3000, "an ideographic space", " "},
    {0x3001, "an ideographic comma", ","},
    {0x3002, "an ideographic full stop", "."},
    {0xfeff, "a byte-order mark", ""},
    {0xff01, "a full-width exclamation mark", "!"},
    {0xff08, "a full-width parenthesis", "("},
    {0xff09, "a full-width parenthesis", ")"},
    {0xff0b, "a full-width plus sign", "+"},
    {0xff0c, "a full-width comma", ","},
    {0xff0d, "a full-width minus sign", "-"},
    {0xff0e, "a full-width full stop", "."},
    {0xff1a, "a full-width colon", ":"},
    {0xff1b, "a full-width semicolon", ";"},
    {0xff1c, "a full-width less-than sign", "<"},
    {0xff1d, "a full-width equals sign", "="},
    {0xff1e, "a full-width greater-than sign", ">"},
    {0xff3b, "a full-width bracket", "["},
    {0xff3d, "a full-width bracket", "]"},
    {0xff5b, "a full-width brace", "{"},
    {0xff5d, "a full-width brace", "}"},
};
static_assert(std::ranges::is_sorted(kLookalikes, {}, &Lookalike::character));

}  // namespace

bool is_name_character(char32_t character, bool is_first) {
    return std::ranges::any_of(kNameBlocks, [&](const Block& block) {
        return character >= block.first && character <= block.last && (block.may_start || !is_first);
    });
}

const Lookalike* find_lookalike(char32_t character) {
    const Lookalike* found = std::ranges::lower_bound(kLookalikes, character, {}, &Lookalike::character);
    return found != std::end(kLookalikes) && found->character == character ? found : nullptr;
}

}  // namespace umber::syntax
