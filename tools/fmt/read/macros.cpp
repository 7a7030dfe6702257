// The calls and definitions of macros. Their tokens are laid out if they parse as code, and never change.
#include <algorithm>

#include "tools/fmt/read/reader.h"

namespace umber::fmt {

using enum TokenKind;

namespace {

/// The parser counts depth afresh inside each macro, so this is what bounds the whole.
constexpr uint32_t kDeepestMacro = 200;

int format_position_of(std::string_view macro) {
    if (macro.starts_with("debug_")) macro.remove_prefix(std::string_view("debug_").size());
    if (macro == "println" || macro == "print" || macro == "panic" || macro == "unreachable") return 0;
    if (macro == "assert") return 1;
    return macro == "assert_eq" || macro == "assert_ne" ? 2 : -1;
}

/// Parses where errors only mean that the tokens are not code.
template <class Parse>
auto try_to_parse(const syntax::Context& outer, List<syntax::Token> tokens, Parse parse) {
    Diagnostics diagnostics;
    syntax::Context context{outer.sources, outer.symbols, outer.arena, diagnostics};
    std::optional parsed = parse(context, tokens, tokens.empty() ? Span() : tokens.back().span);
    if (diagnostics.has_errors()) parsed.reset();
    return parsed;
}

}  // namespace

List<syntax::Token> Reader::tokens_between(uint32_t begin, uint32_t end) const {
    const auto from = [&](uint32_t start) {
        return std::ranges::partition_point(tokens_,
                                            [&](const syntax::Token& token) { return token.span.begin < start; });
    };
    return {from(begin), from(end)};
}

List<syntax::Token> Reader::group_contents() const {
    return tokens_between(pieces_[at_].span.end, pieces_[closers_[at_]].span.begin);
}

Node* Reader::embedded_expression(size_t end) {
    const List<syntax::Token> tokens = tokens_between(offset(), pieces_[end].span.begin);
    return expression(syntax::parse_expr(context_, tokens, pieces_[end].span));
}

/// `name` started at the piece `first`.
Node* Reader::macro_call(Node* name, size_t first) {
    Node* node = make(Kind::Call, {}, {name, make(Kind::Word, std::string(take(Not)))});
    const bool was_in_macro = std::exchange(is_in_macro_, true);
    Node* values = reads_macros_ && depth_ < kDeepestMacro && !at(OpenBrace) ? macro_arguments() : nullptr;
    is_in_macro_ = was_in_macro;
    if (values == nullptr) {
        if (at(OpenBrace)) node->parts.back()->text += ' ';
        const size_t opener = at_;
        take_group();
        values = verbatim(make(Kind::Word), opener);
    }
    values->format_position = format_position_of(name->text);
    node->parts.push_back(values);
    return finish(node, first);
}

/// Null, with nothing taken, unless they are expressions.
Node* Reader::macro_arguments() {
    // `a <- b` parses as a comparison, but is more likely a macro's own notation, and is one token to rustc.
    for (size_t at = at_; at < closers_[at_]; ++at) {
        const Piece &piece = pieces_[at], &next = pieces_[at + 1];
        if (piece.kind == Less && next.kind == Minus && piece.span.end == next.span.begin) return nullptr;
    }
    if (const auto values = try_to_parse(context_, group_contents(), syntax::parse_arguments)) {
        return arguments(at(OpenParen) ? ListKind::Arguments : ListKind::Elements, *values);
    }
    if (at(OpenParen)) return nullptr;
    // `[value; count]`
    const List<syntax::Token> group = tokens_between(offset(), pieces_[closers_[at_]].span.end);
    const auto whole = try_to_parse(context_, group, syntax::parse_arguments);
    return whole ? expression(*whole->front()) : nullptr;
}

Node* Reader::macro_definition() {
    const size_t first = at_;
    std::string name = visibility();
    name += take();
    name += take(Not);
    Node* node = make(Kind::Container);
    node->head = make(Kind::Word, format("{} {}", name, take_name()));

    std::vector<List<const ast::Stmt*>> bodies;
    bool is_code = reads_macros_ && depth_ < kDeepestMacro && !is_in_macro_ && at(OpenBrace);
    for (size_t at = at_ + 1; is_code && at < closers_[at_];) {
        const size_t body = closers_[at] + 2;
        is_code =
            syntax::is_open(pieces_[at].kind) && pieces_[body - 1].kind == FatArrow && pieces_[body].kind == OpenBrace;
        if (!is_code) break;
        at = closers_[body] + 1;
        const auto parsed = try_to_parse(context_, tokens_between(pieces_[body].span.end, pieces_[at - 1].span.begin),
                                         syntax::parse_statements);
        is_code = parsed && (pieces_[at].kind == Semicolon || at == closers_[at_]);
        if (parsed) bodies.push_back(*parsed);
        if (pieces_[at].kind == Semicolon) ++at;
    }
    if (!is_code) {
        const bool takes_semicolon = !at(OpenBrace);
        take_group();
        if (takes_semicolon) eat(Semicolon);
        return verbatim(node, first);
    }

    node->body = make(Kind::Block);
    take(OpenBrace);
    Gap gap;
    for (const List<const ast::Stmt*> body : bodies) {
        claim(gap);
        append(*node->body, macro_rule(body), std::exchange(gap, {}));
    }
    claim(gap);
    append(*node->body, nullptr, std::move(gap));
    if (!bodies.empty() && pieces_[at_ - 1].kind == Semicolon) pieces_[at_ - 1].is_optional = true;
    take(CloseBrace);
    return node;
}

Node* Reader::macro_rule(List<const ast::Stmt*> body) {
    const size_t first = at_;
    Node* node = make(Kind::Rule);
    take_group();
    node->head = verbatim(make(Kind::Word), first);
    take(FatArrow);

    const size_t opener = at_;
    is_in_macro_ = true;
    node->body = make(Kind::Block);
    take(OpenBrace);
    statements(*node->body, body);
    take(CloseBrace);
    finish(node->body, opener);
    is_in_macro_ = false;
    eat(Semicolon);
    return finish(node, first);
}

}  // namespace umber::fmt
