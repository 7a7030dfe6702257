// Tokens. In every list of them the delimiters balance: the lexer repairs those that do not.
#pragma once

#include <string>

#include "ir/support/interner.h"
#include "ir/support/span.h"

namespace umber {
class SourceMap;
}

namespace umber::syntax {

enum class TokenKind : uint8_t {
#define UMBER_TOKEN(Name, text) Name,
#include "frontend/syntax/tokens.def"
};

struct Token {
    TokenKind kind = TokenKind::End;
    bool starts_line : 1 = false;  ///< Guides recovery, and never the meaning of a correct program.
    bool is_suspect : 1 = false;   ///< The lexer reported a mistake here, so the parser stays silent.
    uint16_t depth = 0;            ///< In a macro's input or output: how deep in the tree the call stands.
    Symbol symbol;                 ///< Of a name or a lifetime. A literal's value is read from its span.
    Span span;
};

constexpr bool is_literal(TokenKind kind) { return kind >= TokenKind::Integer && kind <= TokenKind::False; }
constexpr bool is_keyword(TokenKind kind) { return kind >= TokenKind::True && kind <= TokenKind::While; }
constexpr bool is_delimiter_open(TokenKind kind) {
    return kind >= TokenKind::OpenParen && kind <= TokenKind::OpenBrace;
}
/// A delimiter or a fragment.
constexpr bool is_open(TokenKind kind) { return kind >= TokenKind::OpenParen && kind < TokenKind::CloseParen; }
/// Also the end of the input.
constexpr bool is_close(TokenKind kind) { return kind >= TokenKind::CloseParen; }

constexpr TokenKind closer_of(TokenKind open) {
    switch (open) {
        case TokenKind::OpenParen: return TokenKind::CloseParen;
        case TokenKind::OpenBracket: return TokenKind::CloseBracket;
        case TokenKind::OpenBrace: return TokenKind::CloseBrace;
        default: return TokenKind::CloseFragment;
    }
}

inline TokenKind kind_at(List<Token> tokens, size_t at) {
    return at < tokens.size() ? tokens[at].kind : TokenKind::End;
}

/// The position after the token at `at`, or after the whole group if it opens one.
size_t skip_tree(List<Token> tokens, size_t at);

/// The text of a keyword or of punctuation; for other kinds, words such as "a number".
std::string_view spelling(TokenKind kind);

/// How a message names a kind or a token: "`;`", "the keyword `fn`", "a string".
std::string describe(TokenKind kind);
std::string describe(const Token& token, const SourceMap& sources);

}  // namespace umber::syntax
