#include "tools/fmt/essence.h"

#include <algorithm>

#include "ir/support/source_map.h"

namespace umber::fmt {
namespace {

/// Whether the delimiter at `at` follows `name!` or `macro_rules! name`.
bool starts_macro(const std::vector<Piece>& pieces, size_t at, const SourceMap& sources) {
    using enum syntax::TokenKind;
    const auto kind_before = [&](size_t count) { return count <= at ? pieces[at - count].kind : End; };
    if (kind_before(1) == Not) return kind_before(2) == Ident;
    return kind_before(2) == Not && kind_before(3) == Ident && sources.text(pieces[at - 3].span) == "macro_rules";
}

}  // namespace

Essence essence_of(const Survey& survey, const SourceMap& sources) {
    Essence essence;
    std::vector<size_t> tokens_before;
    size_t macro_depth = 0;
    for (size_t at = 0; at < survey.pieces.size(); ++at) {
        const Piece& piece = survey.pieces[at];
        tokens_before.push_back(essence.tokens.size());
        if (syntax::is_open(piece.kind) && (macro_depth > 0 || starts_macro(survey.pieces, at, sources))) ++macro_depth;
        const bool ends_last_rule = macro_depth == 1 && piece.kind == syntax::TokenKind::Semicolon;
        if (macro_depth > 0 && piece.continues_token) {
            essence.tokens.back() += sources.text(piece.span);
        } else if (!piece.is_optional || (macro_depth > 0 && !ends_last_rule)) {
            essence.tokens.emplace_back(sources.text(piece.span));
        }
        if (syntax::is_close(piece.kind) && macro_depth > 0) --macro_depth;
    }
    for (const auto& [kind, first, end] : survey.expressions) {
        essence.expressions.emplace_back(kind, tokens_before[first], tokens_before[end]);
    }
    for (const auto& [position, text] : survey.imports) essence.imports.emplace_back(tokens_before[position], text);
    std::ranges::sort(essence.imports);
    for (const Span comment : survey.comments) {
        std::string& text = essence.comments.emplace_back(sources.text(comment));
        std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
    }
    return essence;
}

}  // namespace umber::fmt
