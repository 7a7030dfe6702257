#include "frontend/syntax/scan.h"

#include <cstring>

#include "frontend/syntax/characters.h"
#include "ir/support/utf8.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

struct Keyword {
    std::string_view text;
    TokenKind kind;
};

constexpr Keyword kKeywords[] = {
#define UMBER_TOKEN(Name, text)
#define UMBER_KEYWORD(Name, text) {text, TokenKind::Name},
#include "frontend/syntax/tokens.def"
};

constexpr uint8_t keyword_slot(std::string_view word) {
    return static_cast<uint8_t>(static_cast<size_t>(word.front() * 5 + word.back() * 19) + word.size() * 41);
}

/// An open-addressed table of positions in `kKeywords`, from 1. Most names land on an empty slot.
constexpr auto kKeywordSlots = [] {
    std::array<uint8_t, 256> slots{};
    uint8_t position = 0;
    for (const Keyword& keyword : kKeywords) {
        uint8_t slot = keyword_slot(keyword.text);
        while (slots[slot] != 0) ++slot;
        slots[slot] = ++position;
    }
    return slots;
}();

constexpr std::array<bool, 256> stops_at(std::string_view bytes) {
    std::array<bool, 256> table{};
    for (const char c : bytes) table[static_cast<uint8_t>(c)] = true;
    table[0] = true;
    return table;
}

// The bytes at which `skip_group` and `skip_body` have to think. The letters are those of `impl`, `export` and `mod`.
constexpr auto kGroupStops = stops_at("()[]{}/\"'");
constexpr auto kBodyStops = stops_at("{}/\"'#!pd");

/// Whether `at` is at the third letter of `word`.
bool is_within_word(const char* at, std::string_view word) {
    return at[-1] == word[1] && !is_word_byte(at[-3]) && std::strncmp(at - 2, word.data(), word.size()) == 0 &&
           !is_word_byte(at[word.size() - 2]);
}

bool may_start_declaration(const char* at) {
    if (*at == 'p') return is_within_word(at, "impl") || is_within_word(at, "export");
    if (*at == 'd') return is_within_word(at, "mod");
    return *at == '!' ? at[1] != '=' && !is_word_byte(at[1]) : *at == '#';
}

const char* skip_digits(const char* at) {
    while (is_digit(*at) || *at == '_') ++at;
    return at;
}

bool starts_exponent(const char* at) {
    return (*at == 'e' || *at == 'E') && (is_digit(at[1]) || ((at[1] == '+' || at[1] == '-') && is_digit(at[2])));
}

/// Whether the dot at `at` belongs to the number before it. C's `1.f` and `1.e3` count, for a better message.
bool continues_number(const char* at) {
    if (at[1] == 'f' && !is_word_byte(at[2]) && at[2] != '(' && at[2] != ':') return true;
    if (starts_exponent(at + 1)) {
        const char* after = skip_digits(at + 3);
        if (*after == 'f') ++after;
        return !is_word_byte(*after) && *after != '(' && *after != ':';
    }
    if (is_ascii(at[1])) return at[1] != '.' && !is_word_start(at[1]);
    return !is_name_character(decode_utf8({at + 1, strnlen(at + 1, sizeof(char32_t))}).value, true);
}

}  // namespace

const char* skip_line(const char* at, const char* end) {
    const void* found = std::memchr(at, '\n', static_cast<size_t>(end - at));
    return found != nullptr ? static_cast<const char*>(found) : end;
}

const char* skip_block_comment(const char* at, const char* end) {
    for (size_t depth = 0; at < end; ++at) {
        if (at[0] == '/' && at[1] == '*') {
            ++depth;
            ++at;
        } else if (at[0] == '*' && at[1] == '/') {
            if (--depth == 0) return at + 2;
            ++at;
        }
    }
    return nullptr;
}

const char* skip_string(const char* at, const char* end) {
    for (++at; at < end; ++at) {
        if (*at == '"') return at + 1;
        if (*at == '\\') ++at;
    }
    return nullptr;
}

bool starts_raw_string(const char* at) { return *at == 'r' && at[1 + std::strspn(at + 1, "#")] == '"'; }

const char* skip_raw_string(const char* at, const char* end) {
    const size_t hashes = std::strspn(at + 1, "#");
    for (at += hashes + 2; at < end; ++at) {
        if (*at == '"' && std::strspn(at + 1, "#") >= hashes) return at + 1 + hashes;
    }
    return nullptr;
}

const char* skip_char(const char* at, const char* end) {
    constexpr ptrdiff_t kLongestEscape = sizeof("'\\u{10ffff}'");
    if (end - at < 3 || at[1] == '\n') return nullptr;
    if (at[1] != '\\') {
        const char* after = at + 1 + decode_utf8({at + 1, end}).length;
        return after < end && *after == '\'' ? after + 1 : nullptr;
    }
    for (const char* last = at + 3; last < end && last - at < kLongestEscape && *last != '\n'; ++last) {
        if (*last == '\'') return last + 1;
    }
    return nullptr;
}

const char* skip_atom(const char* at, const char* end) {
    const char* after = nullptr;
    if (starts_comment(at)) {
        after = at[1] == '/' ? skip_line(at, end) : skip_block_comment(at, end);
    } else if (*at == '"') {
        after = skip_string(at, end);
    } else if (starts_raw_string(at)) {
        after = skip_raw_string(at, end);
    } else {
        after = *at == '\'' ? skip_char(at, end) : nullptr;
        return after != nullptr ? after : at + 1;
    }
    return after != nullptr ? after : end;
}

const char* skip_group(const char* at, const char* end) {
    for (size_t depth = 0;;) {
        while (!kGroupStops[static_cast<uint8_t>(*at)]) ++at;
        if (at >= end) return nullptr;
        if (*at == '(' || *at == '[' || *at == '{') {
            ++depth;
            ++at;
        } else if (*at == ')' || *at == ']' || *at == '}') {
            ++at;
            if (--depth == 0) return at;
        } else {
            // The opening delimiter keeps this look back inside the text.
            const char* prefix = at - 1;
            while (*at == '"' && *prefix == '#') --prefix;
            at = skip_atom(*at == '"' && *prefix == 'r' ? prefix : at, end);
        }
    }
}

SkippedBody skip_body(const char* at, const char* end) {
    for (size_t depth = 0;;) {
        while (!kBodyStops[static_cast<uint8_t>(*at)]) ++at;
        if (at >= end || *at == '"' || may_start_declaration(at)) return {at, false};
        if (*at == '{') ++depth;
        if (*at == '}' && --depth == 0) return {at + 1, true};
        at = *at == '/' || *at == '\'' ? skip_atom(at, end) : at + 1;
    }
}

Scanned scan_number(const char* at, bool follows_dot) {
    const char* const first = at;
    TokenKind kind = Integer;
    const bool has_radix = at[0] == '0' && (at[1] == 'x' || at[1] == 'o' || at[1] == 'b');
    if (!has_radix) {
        at = skip_digits(at);
        if (*at == '.' && !follows_dot && continues_number(at)) {
            kind = Float;
            at = skip_digits(at + 1);
        }
        if (starts_exponent(at)) {
            kind = Float;
            at = skip_digits(at + 2);
        }
    }
    while (is_word_byte(*at)) ++at;
    return {kind, static_cast<uint32_t>(at - first)};
}

Scanned scan_punctuation(const char* at) {
    const auto or_with_equal = [at](uint32_t length, TokenKind alone, TokenKind with_equal) {
        return at[length] == '=' ? Scanned{with_equal, length + 1} : Scanned{alone, length};
    };
    const char next = at[1];
    switch (*at) {
        case '(': return {OpenParen, 1};
        case ')': return {CloseParen, 1};
        case '[': return {OpenBracket, 1};
        case ']': return {CloseBracket, 1};
        case '{': return {OpenBrace, 1};
        case '}': return {CloseBrace, 1};
        case ',': return {Comma, 1};
        case ';': return {Semicolon, 1};
        case '#': return {Pound, 1};
        case '$': return {Dollar, 1};
        case '?': return {Question, 1};
        case '@': return {At, 1};
        case '~': return {Tilde, 1};
        case '+': return or_with_equal(1, Plus, PlusEqual);
        case '*': return or_with_equal(1, Star, StarEqual);
        case '/': return or_with_equal(1, Slash, SlashEqual);
        case '%': return or_with_equal(1, Percent, PercentEqual);
        case '^': return or_with_equal(1, Caret, CaretEqual);
        case '!': return or_with_equal(1, Not, NotEqual);
        case ':': return next == ':' ? Scanned{ColonColon, 2} : Scanned{Colon, 1};
        case '-': return next == '>' ? Scanned{Arrow, 2} : or_with_equal(1, Minus, MinusEqual);
        case '=': return next == '>' ? Scanned{FatArrow, 2} : or_with_equal(1, Equal, EqualEqual);
        case '&': return next == '&' ? Scanned{AndAnd, 2} : or_with_equal(1, And, AndEqual);
        case '|': return next == '|' ? Scanned{OrOr, 2} : or_with_equal(1, Or, OrEqual);
        case '<': return next == '<' ? or_with_equal(2, ShiftLeft, ShiftLeftEqual) : or_with_equal(1, Less, LessEqual);
        case '>':
            return next == '>' ? or_with_equal(2, ShiftRight, ShiftRightEqual)
                               : or_with_equal(1, Greater, GreaterEqual);
        case '.':
            if (next != '.') return {Dot, 1};
            return at[2] == '.' ? Scanned{DotDotDot, 3} : or_with_equal(2, DotDot, DotDotEqual);
        default: return {Error, 1};
    }
}

TokenKind classify_word(std::string_view word) {
    for (uint8_t slot = keyword_slot(word); kKeywordSlots[slot] != 0; ++slot) {
        const Keyword& keyword = kKeywords[kKeywordSlots[slot] - 1];
        if (keyword.text.front() == word.front() && keyword.text == word) return keyword.kind;
    }
    return Ident;
}

}  // namespace umber::syntax
