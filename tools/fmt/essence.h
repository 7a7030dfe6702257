// What formatting must leave as it is. No text is given out unless it has the essence of the original.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "frontend/syntax/ast.h"
#include "tools/fmt/format.h"

namespace umber::fmt {

/// A token, or one character of a token such as `>>`, which the parser may take apart.
struct Piece {
    syntax::TokenKind kind = syntax::TokenKind::End;
    Span span;
    bool continues_token = false;
    /// The program means the same without it: a trailing comma, or the braces around a closure's one expression.
    bool is_optional = false;
};

/// What reading a file found out about its tokens. Positions are those of `pieces`.
struct Survey {
    struct Expression {
        ast::ExprKind kind;
        size_t first;
        size_t end;
    };
    struct Import {
        size_t position;
        std::string text;
    };

    std::vector<Piece> pieces;
    std::vector<Span> comments;
    std::vector<Expression> expressions;
    std::vector<Import> imports;  ///< These stand for the tokens of `use` items, which get sorted.
};

struct Essence {
    /// All that are not optional. In a macro's call or definition none is, and none may be joined or taken apart.
    std::vector<std::string> tokens;
    /// Each one's kind and range of `tokens`, which shows that no brace that came or went has regrouped anything.
    std::vector<std::tuple<ast::ExprKind, size_t, size_t>> expressions;
    std::vector<std::pair<size_t, std::string>> imports;  ///< Sorted.
    std::vector<std::string> comments;                    ///< Without their white space.

    bool operator==(const Essence&) const = default;
};

Essence essence_of(const Survey& survey, const SourceMap& sources);

}  // namespace umber::fmt
