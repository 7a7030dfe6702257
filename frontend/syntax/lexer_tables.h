// What the lexer looks up: the first bytes of tokens, and the lines of the C preprocessor that it explains.
#pragma once

#include <array>
#include <string_view>

#include "frontend/syntax/characters.h"

namespace umber::syntax {

struct Directive {
    std::string_view name;
    std::string_view advice;  ///< Empty for the later parts of a conditional.
};

inline constexpr std::string_view kUseCfg =
    "declare `#[option] const NAME: bool = false;`, then test it with `if` or `#[cfg(NAME)]`";
inline constexpr std::string_view kRemoveLine = "remove this line: the compiler works out what the shader needs";
inline constexpr Directive kDirectives[] = {
    {"include", "load a file with `mod name;`, and bring its items into scope with `use name::*;`"},
    {"define", "write `const NAME: f32 = ...;` for a value, or a `fn` or `macro_rules!` for code"},
    {"undef", "remove this line: a name lasts to the end of its block or module"},
    {"error", "write a static check: `const _: () = assert!(...);`"},
    {"version", kRemoveLine},
    {"extension", kRemoveLine},
    {"pragma", kRemoveLine},
    {"line", kRemoveLine},
    {"if", kUseCfg},
    {"ifdef", kUseCfg},
    {"ifndef", kUseCfg},
    {"elif", {}},
    {"else", {}},
    {"endif", {}},
};

/// What the first byte of a token leaves to find out. The rest go to `Lexer::uncommon`.
enum class Lead : uint8_t { Uncommon, Word, Number, Newline, Operator, Comma, Semicolon, Open, Close };

inline constexpr auto kLeads = [] {
    std::array<Lead, 256> table{};
    for (size_t c = 0; c < table.size(); ++c) {
        if (kWordBytes[c]) table[c] = is_digit(static_cast<char>(c)) ? Lead::Number : Lead::Word;
    }
    const auto add = [&](Lead lead, std::string_view bytes) {
        for (const char c : bytes) table[static_cast<uint8_t>(c)] = lead;
    };
    add(Lead::Newline, "\n");
    add(Lead::Operator, "+-*%^!:=&|<>.");
    add(Lead::Comma, ",");
    add(Lead::Semicolon, ";");
    add(Lead::Open, "([{");
    add(Lead::Close, ")]}");
    return table;
}();

}  // namespace umber::syntax
