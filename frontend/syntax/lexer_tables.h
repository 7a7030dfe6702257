// What the lexer's main loop dispatches on.
#pragma once

#include <array>
#include <string_view>

#include "frontend/syntax/characters.h"

namespace umber::syntax {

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
