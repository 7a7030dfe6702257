// The parser's footing: tokens, lists, small nodes and mistakes.
#include "frontend/syntax/parser.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

/// What is left of `whole` without its first character, if that is `first`; otherwise `Error`.
TokenKind remainder(TokenKind whole, TokenKind first) {
    switch (whole) {
        case ShiftRight: return first == Greater ? Greater : Error;
        case GreaterEqual: return first == Greater ? Equal : Error;
        case ShiftRightEqual: return first == Greater ? GreaterEqual : Error;
        case ShiftLeft: return first == Less ? Less : Error;
        case AndAnd: return first == And ? And : Error;
        case OrOr: return first == Or ? Or : Error;
        default: return Error;
    }
}

bool is_statement_keyword(TokenKind kind) {
    constexpr TokenKind kKinds[] = {Let, If,  For,    While, Loop,  Match, Return, Break, Continue, Fn,    Const,
                                    Pub, Use, Struct, Enum,  Trait, Impl,  Mod,    Type,  Static,   Pound, Define};
    return std::ranges::count(kKinds, kind) != 0;
}

}  // namespace

Parser::Parser(Context& context, List<Token> tokens, Span end, const SourceFile* file)
    : context_(context), tokens_(tokens), file_(file), end_{.span = end} {
    token_ = peek(0);
    previous_.span = token_.span;
    depth_ = deepest_ = token_.depth;
}

void Parser::expect_end(std::string_view what) {
    if (!at(End)) expected(format("the end of {}", what));
}

void Parser::finish() {
    for (const PendingCall& pending : calls_) {
        pending.call->depth = std::min(pending.call->depth, kMaxTreeDepth);
        for (Token& token : pending.tokens) token.depth = static_cast<uint16_t>(pending.call->depth);
    }
}

size_t Parser::after_tree(size_t ahead, size_t limit) const {
    const List<Token> visible = tokens_.subspan(position_, std::min(tokens_.size() - position_, limit));
    return ahead < visible.size() ? syntax::skip_tree(visible, ahead) : ahead;
}

bool Parser::eat_leading(TokenKind kind) {
    if (eat(kind)) return true;
    const TokenKind rest = remainder(token_.kind, kind);
    if (rest == Error) return false;
    previous_ = token_;
    previous_.kind = kind;
    previous_.span.end = ++token_.span.begin;
    token_.kind = rest;
    token_.starts_line = false;
    return true;
}

bool Parser::expect(TokenKind kind) {
    if (eat(kind)) return true;
    expected(describe(kind));
    return false;
}

ast::Ident Parser::missing_ident(std::string_view what) {
    if (take_keyword_as_name()) return take_ident();
    expected(what);
    return {{}, gap_after_previous()};
}

/// Turns a keyword that is plainly meant as a name into one. Each keyword is reported once.
bool Parser::take_keyword_as_name() {
    if (!is_keyword(token_.kind) || is_literal(token_.kind)) return false;
    const std::string word(spelling(token_.kind));
    if (!is_used_as_name(token_.kind)) {
        const TokenKind next = peek(1).kind;
        const bool is_declared = next == Colon || next == Equal || (previous_.kind == Fn && next == OpenParen);
        if (!is_declared) return false;
        report(kUnexpectedToken, token_.span, format("`{}` is a keyword, so it cannot be a name", word))
            .suggest("choose another name, or escape it", token_.span, "r#" + word);
        keywords_as_names_ |= uint64_t{1} << static_cast<uint32_t>(token_.kind);
    } else if (next_is(Ident)) {
        return false;
    }
    token_.kind = Ident;
    token_.symbol = context_.symbols.intern(word);
    return true;
}

bool Parser::next_element(Group& group) {
    if (group.element_position != 0 && eat(Comma)) {
        group.has_comma = true;
    } else if (group.needs_comma && !at_group_end()) {
        recover_in_list(group);
    }
    if (at_group_end()) {
        group.is_intact &= close_group(group.closer);
        return false;
    }
    synchronize();
    group.needs_comma = true;
    group.element_position = position_ + 1;
    return true;
}

void Parser::recover_in_list(Group& group) {
    const bool has_advanced = position_ >= group.element_position;
    if (at(Semicolon) && has_advanced) {
        report(kMissingSeparator, token_.span, "expected `,`, found `;`").suggest("use a comma", token_.span, ",");
        bump();
        return;
    }
    const bool starts_element = at(Ident) || is_literal(token_.kind) || at(Pound) || at(Pub) || at(Underscore) ||
                                (token_.starts_line && (can_start_expr(token_.kind) || at(Mut)));
    if (has_advanced && starts_element && (group.guesses_commas || group.has_comma) && !is_silenced()) {
        return missing_separator(Comma);
    }
    expected(format("`,` or {}", describe(group.closer)));
    group.is_intact = false;
    while (!at_group_end() && !eat(Comma)) skip_tree();
}

bool Parser::close_group(TokenKind closer) {
    const bool is_at_end = at(closer);
    if (!is_at_end) {
        expected(describe(closer));
        skip_to_group_end();
    }
    bump();
    return is_at_end && !previous_.is_suspect;
}

std::span<Token> Parser::group_tokens() {
    const size_t first = position_ + 1;
    skip_tree();
    return keep(tokens_.subspan(first, std::max(position_ - 1, first) - first));
}

void Parser::macro_call(ast::MacroCall& call, const ast::Path& path, Span start) {
    bump();
    const std::span<Token> tokens = group_tokens();
    // Where the lexer guessed the end of the call, its contents are a guess too.
    for (size_t i = 0; previous_.is_suspect && i < tokens.size(); ++i) tokens[i].is_suspect = true;
    call = {path, tokens, since(start), depth_};
    calls_.push_back({&call, tokens});
}

Span Parser::gap_after_previous() const { return {previous_.span.end, previous_.span.end}; }

std::string_view Parser::text(Span span) const {
    if (file_ == nullptr) return context_.sources.text(span);
    return file_->text.substr(span.begin - file_->first_offset, span.end - span.begin);
}

ast::Item* Parser::error_item(ast::Ident name) {
    auto* node = leaf<ast::Item>(ast::ItemKind::Error, name.span);
    node->name = name;
    return node;
}

ast::Path Parser::simple_path(ast::Ident name) {
    return {.segments = context_.arena.list<ast::PathSegment>({{name, {}}}), .span = name.span};
}

ast::Expr* Parser::path_expr(const ast::Path& path) {
    auto* node = make<ast::PathExpr>();
    node->path = path;
    node->span = path.span;
    return node;
}

ast::Type* Parser::path_type(const ast::Path& path) {
    auto* node = make<ast::PathType>();
    node->path = path;
    node->span = path.span;
    return node;
}

ast::Pattern* Parser::binding(ast::Ident name, bool is_mutable) {
    if (!name.name) return error_pattern(name.span);
    auto* node = make<ast::BindingPattern>();
    node->name = name;
    node->is_mutable = is_mutable;
    node->span = name.span;
    return node;
}

ast::ExprStmt* Parser::expr_statement(const ast::Expr* value, bool has_semicolon) {
    auto* node = make<ast::ExprStmt>();
    node->value = value;
    node->has_semicolon = has_semicolon;
    node->span = value->span;
    return node;
}

ast::BlockExpr* Parser::block_of(const ast::Expr* value) {
    auto* node = make<ast::BlockExpr>();
    node->statements = context_.arena.list<const ast::Stmt*>({expr_statement(value, false)});
    node->span = value->span;
    return node;
}

bool Parser::is_silenced() const { return is_recovering_ || token_.is_suspect || previous_.is_suspect; }

Diagnostic& Parser::report(DiagnosticCode code, Span span, std::string message) {
    if (!is_silenced()) return context_.diagnostics.report(code, span, std::move(message));
    silenced_ = {};
    return silenced_;
}

Diagnostic& Parser::expected(std::string_view what) {
    // What is missing at the end of a line is reported there, and not on the next one.
    const bool is_cut_off = token_.starts_line && position_ != sync_position_;
    is_recovering_ |= position_ == error_position_;
    const std::string found = at(End) && file_ != nullptr ? "the end of the file" : describe(token_, context_.sources);
    Diagnostic& diagnostic = report(kUnexpectedToken, is_cut_off ? gap_after_previous() : token_.span,
                                    format("expected {}, found {}", what, found));
    diagnostic.label(format("expected {}", what));
    if (is_cut_off) diagnostic.label(token_.span, "found this instead");
    is_recovering_ = true;
    error_position_ = position_;
    return diagnostic;
}

void Parser::missing_separator(TokenKind separator) {
    const Span gap = gap_after_previous();
    report(kMissingSeparator, gap,
           format("expected {}, found {}", describe(separator), describe(token_, context_.sources)))
        .suggest(format("add {}", describe(separator)), gap, std::string(spelling(separator)));
    error_position_ = position_;
}

void Parser::left_out(Span span, std::string_view thing, std::string alternative) {
    report(kLeftOutOfUmber, span, format("Umber has no {}", thing)).help(std::move(alternative));
}

void Parser::try_to_resume() {
    const TokenKind before = previous_.kind;
    if (token_.starts_line || before == Semicolon || before == Comma || before == OpenBrace || before == CloseBrace) {
        is_recovering_ = false;
    }
}

void Parser::skip_tree() {
    if (at(End)) return;
    position_ += after_tree(0);
    previous_ = tokens_[position_ - 1];
    token_ = peek(0);
}

void Parser::skip_to_group_end() {
    while (!at_group_end()) skip_tree();
}

void Parser::skip_statement() {
    while (!at_group_end() && !eat(Semicolon)) {
        const bool follows_end = (previous_.kind == CloseBrace || previous_.kind == Error) && !at(Else) && !at(Dot);
        const bool starts_statement = token_.starts_line && (follows_end || is_statement_keyword(token_.kind));
        if (starts_statement && position_ != statement_position_) return;
        skip_tree();
    }
}

bool Parser::give_up_on_depth() {
    if (!std::exchange(has_reported_depth_, true)) {
        context_.diagnostics
            .report(kTooDeep, token_.span, "this code is nested more than {} levels deep", kMaxTreeDepth)
            .note("each operator or method call in a chain is a level")
            .help("split it up with `let`, or use a loop");
    }
    is_recovering_ = true;
    error_position_ = position_;
    while (!at_group_end() && !at(Semicolon)) skip_tree();
    return true;
}

}  // namespace umber::syntax
