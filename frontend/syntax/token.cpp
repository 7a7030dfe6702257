#include "frontend/syntax/token.h"

#include "ir/support/format.h"
#include "ir/support/source_map.h"

namespace umber::syntax {

size_t skip_tree(List<Token> tokens, size_t at) {
    if (!is_open(tokens[at++].kind)) return at;
    for (size_t depth = 1; depth > 0 && at < tokens.size(); ++at) {
        if (is_open(tokens[at].kind)) ++depth;
        if (is_close(tokens[at].kind)) --depth;
    }
    return at;
}

std::string_view spelling(TokenKind kind) {
    static constexpr std::string_view kTexts[] = {
#define UMBER_TOKEN(Name, text) text,
#include "frontend/syntax/tokens.def"
    };
    return kTexts[static_cast<size_t>(kind)];
}

std::string describe(TokenKind kind) {
    const std::string_view text = spelling(kind);
    const bool is_in_words = text.find(' ') != std::string_view::npos;
    return is_in_words ? std::string(text) : format("`{}`", text);
}

std::string describe(const Token& token, const SourceMap& sources) {
    constexpr size_t kLongestQuoted = 64;
    switch (token.kind) {
        case TokenKind::Ident:
        case TokenKind::Lifetime:
        case TokenKind::Integer:
        case TokenKind::Float: {
            const std::string_view text = sources.text(token.span);
            return text.size() <= kLongestQuoted ? format("`{}`", text) : describe(token.kind);
        }
        default: return (is_keyword(token.kind) ? "the keyword " : "") + describe(token.kind);
    }
}

}  // namespace umber::syntax
