// Statements and attributes.
#include "frontend/syntax/parser.h"

namespace umber::syntax {

using enum TokenKind;

List<const ast::Stmt*> Parser::statements() {
    StmtList list;
    while (!at_group_end()) {
        if (eat(Semicolon)) continue;
        const size_t before = position_;
        synchronize();
        statement(list);
        if (position_ == before) skip_tree();
    }
    // After a mistake in the last statement, or with a guessed `}`, the block's value is unknown.
    const auto* last = list.empty() ? nullptr : list.back()->try_as<ast::ExprStmt>();
    const bool has_value = last != nullptr && !last->has_semicolon;
    const bool is_unsure = (is_recovering_ && !list.empty()) || token_.is_suspect;
    if (is_unsure && !has_value) list.push_back(expr_statement(error_expr(gap_after_previous()), false));
    return keep(list);
}

void Parser::statement(StmtList& out, bool takes_semicolon) {
    Level level(*this);
    const Span start = token_.span;
    if (level.is_too_deep()) return out.push_back(expr_statement(error_expr(start), false));
    const ast::Attributes outer = attributes();
    statement_position_ = position_;
    if (at(StmtFragment)) return statement_fragment(out, outer, takes_semicolon);
    ast::Stmt* node = nullptr;
    if (at(Let)) {
        node = let_statement(takes_semicolon);
    } else if (next_is(Ident) && next_is(Colon, 2) && is_word(token_, "shared")) {
        node = shared_statement(takes_semicolon);
    } else if (at_item()) {
        auto* declaration = make<ast::ItemStmt>();
        declaration->item = item(ItemPlace::Module, outer);
        return out.push_back(done(declaration, start));
    } else if (foreign_statement(out)) {
        return;
    } else {
        node = expression_statement(takes_semicolon);
    }
    node->attributes = outer;
    out.push_back(done(node, start));
}

void Parser::statement_fragment(StmtList& out, ast::Attributes outer, bool takes_semicolon) {
    bump();
    const size_t first = out.size();
    statement(out, false);
    close_group(CloseFragment);
    if (out.size() == first) return;
    // The node is this parser's own, and nobody has seen it yet.
    auto* inner = const_cast<ast::Stmt*>(out.back());
    inner->attributes = concatenate(outer, inner->attributes);
    const bool has_semicolon = takes_semicolon && eat(Semicolon);
    if (inner->kind != ast::StmtKind::Expr) return;
    static_cast<ast::ExprStmt*>(inner)->has_semicolon = has_semicolon || !at_group_end();
}

bool Parser::end_statement() {
    if (eat(Semicolon)) return true;
    // A macro's last statement takes its semicolon from the call.
    if (at(End) && file_ == nullptr) return true;
    const bool starts_statement =
        at(Let) || at(Return) || at_item() || (token_.starts_line && can_start_expr(token_.kind));
    if (!is_silenced() && (starts_statement || at_group_end())) {
        missing_separator(Semicolon);
        return true;
    }
    expected("`;`");
    if (at_group_end()) return true;
    const size_t before = position_;
    skip_statement();
    return position_ == before;
}

ast::Stmt* Parser::let_statement(bool takes_semicolon) {
    bump();
    auto* node = make<ast::LetStmt>();
    node->pattern = pattern();
    if (eat(Colon)) node->type = type();
    if (eat(Equal)) {
        node->value = attributed_expr();
        if (eat(Else)) node->otherwise = block();
    } else if (takes_semicolon && !at(Semicolon) && !at(End)) {
        expected(node->type != nullptr ? "`=` or `;`" : "`:`, `=` or `;`");
        node->value = error_expr(gap_after_previous());
    }
    if (takes_semicolon && !end_statement()) node->value = error_expr(previous_.span);
    return node;
}

ast::Stmt* Parser::shared_statement(bool takes_semicolon) {
    bump();
    auto* node = make<ast::SharedStmt>();
    node->name = take_ident();
    bump();
    node->type = type();
    if (eat(Equal)) {
        const Span start = previous_.span;
        expr();
        report(kMisplaced, since(start), "`shared` memory cannot have an initial value")
            .help("let the invocations write it, then call `barrier()`");
    }
    if (takes_semicolon) end_statement();
    return node;
}

ast::Stmt* Parser::expression_statement(bool takes_semicolon) {
    const Span start = token_.span;
    const bool looks_like_decrement = at_doubled(Minus) && next_is(Ident, 2) && next_is(Semicolon, 3);
    bool is_complete = false;
    const ast::Expr* value = statement_expr(is_complete);
    if (looks_like_decrement) {
        report(kDoubleNegation, value->span, "`--` negates twice and changes nothing")
            .help("to count down, write `-= 1`");
    }
    if (!takes_semicolon) return expr_statement(value, false);
    if (eat(Semicolon)) return expr_statement(value, true);
    if (is_complete || at_group_end()) return expr_statement(value, false);
    return expr_statement(end_statement() ? value : error_expr(since(start)), true);
}

/// An expression at the start of a statement or of an arm's body, where one that ends in a block is complete.
ast::Expr* Parser::statement_expr(bool& is_complete) {
    is_complete = false;
    size_t after_path = 0;
    while (next_is(Ident, after_path) && next_is(ColonColon, after_path + 1)) after_path += 2;
    const bool is_braced_macro =
        next_is(Not, after_path + 1) && next_is(OpenBrace, after_path + 2) && next_is(Ident, after_path);
    if (!at_block_like() && !is_braced_macro) {
        const bool is_stray = at(Error) && peek(1).starts_line;
        ast::Expr* value = is_stray ? error_expr(bump()) : attributed_expr();
        is_complete = is_stray || (previous_.kind == CloseFragment && is_block_like(*value));
        return value;
    }
    Chain chain(*this);
    ast::Expr* value = nullptr;
    {
        Level level(*this);
        if (level.is_too_deep()) return error_expr(chain.start);
        value = primary({});
        if (at(Dot) || at(Question))
            return operators_after(suffixes_after(value, chain), chain, Precedence::Assign, {});
    }
    is_complete = at(Ident) || can_start_expr(token_.kind) || can_start_pattern(token_.kind) ||
                  precedence_here() == Precedence::None;
    if (is_complete) return value;
    report(kAmbiguousExpression, token_.span, format("the statement ends before this {}", describe(token_.kind)))
        .label(value->span, "a block at the start of a statement stands alone")
        .help("put the block in parentheses to use its value");
    return operators_after(value, chain, Precedence::Assign, {});
}

ast::Attributes Parser::attribute_list(bool are_inner) {
    SmallVector<ast::Attribute, 4> list;
    while (at(Pound) && (!are_inner || next_is(Not))) {
        const Span start = bump();
        if (eat(Not) && !are_inner) {
            report(kMisplaced, since(start), "an attribute with `!` belongs at the start of a file, module or function")
                .suggest("to apply it to what follows, remove the `!`", previous_.span, "");
        }
        if (!expect(OpenBracket)) break;
        ast::Attribute attribute = attribute_contents();
        close_group(CloseBracket);
        attribute.span = since(start);
        if (attribute.name.name) list.push_back(attribute);
    }
    return keep(list);
}

ast::Attribute Parser::attribute_contents() {
    Level level(*this);
    if (level.is_too_deep()) return {};
    if (eat(MetaFragment)) {
        const ast::Attribute inner = attribute_contents();
        close_group(CloseFragment);
        return inner;
    }
    ast::Attribute attribute;
    attribute.name =
        at(PathFragment) ? path(PathStyle::Expr).segments.front().ident : ident("the name of an attribute");
    while (eat(ColonColon)) ident();
    if (at(OpenParen)) {
        if (!arguments(attribute.arguments))
            attribute.arguments = context_.arena.list<const ast::Expr*>({error_expr(previous_.span)});
    } else if (eat(Equal)) {
        attribute.arguments = context_.arena.list<const ast::Expr*>({expr()});
    }
    return attribute;
}

/// With no `target`, inner attributes are left to be reported as misplaced.
void Parser::add_inner_attributes(ast::Attributes* target) {
    if (target != nullptr && at(Pound) && next_is(Not)) *target = concatenate(*target, attribute_list(true));
}

ast::Attributes Parser::concatenate(ast::Attributes first, ast::Attributes second) {
    if (first.empty() || second.empty()) return first.empty() ? second : first;
    const std::span<ast::Attribute> both = context_.arena.make_array<ast::Attribute>(first.size() + second.size());
    std::ranges::copy(second, std::ranges::copy(first, both.begin()).out);
    return both;
}

}  // namespace umber::syntax
