// Blocks, and the expressions that hold or leave them.
#include "frontend/syntax/parser.h"

namespace umber::syntax {

using enum TokenKind;

bool is_block_like(const ast::Expr& expr) {
    using Kind = ast::ExprKind;
    return expr.kind == Kind::Block || expr.kind == Kind::If || expr.kind == Kind::Match || expr.kind == Kind::Loop ||
           expr.kind == Kind::While || expr.kind == Kind::For;
}

bool Parser::at_block_like() const {
    switch (token_.kind) {
        case OpenBrace:
        case BlockFragment:
        case If:
        case Match:
        case Loop:
        case While:
        case For:
        case Lifetime: return true;
        case Async: return next_is(OpenBrace) || next_is(Move) || next_is(Or) || next_is(OrOr);
        case Const:
        case Unsafe: return next_is(OpenBrace) || next_is(BlockFragment);
        default: return false;
    }
}

ast::Expr* Parser::block_like() {
    const Span start = token_.span;
    switch (token_.kind) {
        case If: return if_expr();
        case Match: return match_expr();
        case Lifetime: {
            const ast::Ident label = take_ident();
            expect(Colon);
            return done(labelled(label), start);
        }
        case Const: {
            bump();
            ast::BlockExpr* node = block();
            node->is_const = true;
            return done(node, start);
        }
        case Unsafe: left_out(bump(), "`unsafe`", "remove it: nothing in a shader needs it"); return block();
        case Async:
            left_out(bump(), "`async`", "a shader runs to its end; use a plain block or closure");
            eat(Move);
            unary({});
            return error_expr(since(start));
        default: return labelled({});
    }
}

ast::Expr* Parser::labelled(ast::Ident label) {
    const Span start = token_.span;
    if (at(For)) return for_expr(label);
    if (eat(Loop)) {
        auto* node = make<ast::LoopExpr>();
        node->label = label;
        node->body = block();
        return done(node, start);
    }
    if (eat(While)) {
        auto* node = make<ast::WhileExpr>();
        node->label = label;
        node->condition = condition();
        node->body = body_after(node->condition);
        return done(node, start);
    }
    if (!at_block()) {
        expected("a loop or a block after this label");
        return error_expr(label.span);
    }
    ast::BlockExpr* node = block();
    node->label = label;
    return node;
}

ast::BlockExpr* Parser::block(ast::Attributes* inner_attributes) {
    Level level(*this);
    const Span start = token_.span;
    if (level.is_too_deep()) return block_of(error_expr(start));
    if (eat(BlockFragment)) {
        ast::BlockExpr* inner = block(inner_attributes);
        close_group(CloseFragment);
        return inner;
    }
    if (!expect(OpenBrace)) return block_of(error_expr(gap_after_previous()));
    add_inner_attributes(inner_attributes);
    auto* node = make<ast::BlockExpr>();
    node->statements = statements();
    close_group(CloseBrace);
    return done(node, start);
}

ast::Expr* Parser::let_condition(ExprRules rules) {
    // On a line of its own it is the next statement, and this one is unfinished.
    if (token_.starts_line && !rules.allows_let) return missing_expr();
    const Span start = token_.span;
    if (!rules.allows_let) {
        report(kMisplaced, start, "`let` is not an expression")
            .note("it is a statement, or a condition of `if` or `while` that only `&&` joins to others");
    }
    bump();
    auto* node = make<ast::LetExpr>();
    node->pattern = pattern();
    node->value = expect(Equal) ? binary(Precedence::Compare, rules.without_let()) : error_expr(gap_after_previous());
    return rules.allows_let ? done(node, start) : error_expr(since(start));
}

/// Passes what stands before a `{` on this line, if there is one.
bool Parser::skip_to_block() {
    for (size_t ahead = 0; ahead < kFarthest; ahead = after_tree(ahead, kFarthest)) {
        const Token& token = peek(ahead);
        if (token.kind == OpenBrace) {
            if (ahead > 0) expected("`{`");
            while (!at(OpenBrace)) skip_tree();
            return true;
        }
        if (token.starts_line || token.kind == Semicolon || is_close(token.kind)) break;
    }
    return false;
}

/// The block after `head`, which becomes an error if it did not end where it should.
const ast::Expr* Parser::body_after(const ast::Expr*& head) {
    if (at_block()) return block();
    // C's `if (x) y;`. Without the parentheses, the mistake is more likely in the head.
    const bool has_clear_end =
        previous_.kind == CloseParen || previous_.kind == Else || at(Return) || at(Break) || at(Continue);
    const bool is_unbraced = has_clear_end && !is_silenced() && can_start_expr(token_.kind);
    const bool is_nested = is_unbraced && at_block_like();
    if ((!is_nested && skip_to_block()) || !is_unbraced) {
        if (head->kind != ast::ExprKind::Let) head = error_expr(head->span);
        return block();
    }
    const Level level(*this);
    const Span start = token_.span;
    report(kForeignSyntax, start, "a body needs braces, even around one statement").help("write `{ ... }`");
    StmtList body;
    statement(body);
    auto* node = make<ast::BlockExpr>();
    node->statements = keep(body);
    return done(node, start);
}

ast::Expr* Parser::if_expr() {
    const Span start = token_.span;
    auto* node = make<ast::IfExpr>();
    SmallVector<ast::IfExpr::Branch, 4> branches;
    while (eat(If)) {
        ast::IfExpr::Branch branch{condition()};
        branch.body = body_after(branch.condition);
        branches.push_back(branch);
        if (!eat(Else)) break;
        if (at(If)) continue;
        const ast::Expr* no_head = branch.condition;
        node->otherwise = body_after(no_head);
        break;
    }
    node->branches = keep(branches);
    return done(node, start);
}

ast::Expr* Parser::for_expr(ast::Ident label) {
    if (at_foreign_for()) return foreign_for(label);
    const Span start = bump();
    auto* node = make<ast::ForExpr>();
    node->label = label;
    node->pattern = pattern();
    node->source = expect(In) ? expr({.allows_struct = false}) : error_expr(gap_after_previous());
    node->body = body_after(node->source);
    return done(node, start);
}

ast::Expr* Parser::match_expr() {
    const Span start = bump();
    auto* node = make<ast::MatchExpr>();
    node->value = expr({.allows_struct = false});
    if (!at(OpenBrace)) {
        expected("`{`");
        if (!skip_to_block()) return error_expr(since(start));
        node->value = error_expr(node->value->span);
    }
    SmallVector<ast::MatchArm, 4> arms;
    Group group = open_group();
    while (next_element(group)) arms.push_back(match_arm(group));
    // This arm stands for whatever was skipped, so that no case seems to be missing.
    if (!group.is_intact)
        arms.push_back({.pattern = error_pattern(previous_.span), .body = error_expr(previous_.span)});
    node->arms = keep(arms);
    return done(node, start);
}

ast::MatchArm Parser::match_arm(Group& group) {
    ast::MatchArm arm{.attributes = attributes(), .pattern = pattern()};
    if (eat(If)) arm.guard = expr({.allows_let = true});
    if (at(Arrow) || at(Equal) || at(Colon)) {
        report(kUnexpectedToken, token_.span, format("expected `=>`, found {}", describe(token_.kind)))
            .suggest("an arm's pattern is followed by `=>`", token_.span, "=>");
        token_.kind = FatArrow;
    }
    if (!expect(FatArrow)) {
        arm.pattern = error_pattern(arm.pattern->span);
        arm.guard = nullptr;
        while (!at_group_end() && !at(Comma) && !at(FatArrow)) skip_tree();
        // The body may use names that the pattern was meant to bind.
        bool is_complete = false;
        if (eat(FatArrow)) statement_expr(is_complete);
        group.needs_comma = !is_complete;
        arm.body = error_expr(gap_after_previous());
        return arm;
    }
    bool is_complete = false;
    arm.body = statement_expr(is_complete);
    group.needs_comma = !is_complete;
    return arm;
}

ast::Expr* Parser::jump(ExprRules rules) {
    const TokenKind kind = token_.kind;
    const Span start = bump();
    const ast::Ident label = kind != Return && at(Lifetime) && !next_is(Colon) ? take_ident() : ast::Ident();
    if (kind == Continue) {
        auto* node = make<ast::ContinueExpr>();
        node->label = label;
        return done(node, start);
    }
    const bool has_value = can_start_expr(token_.kind) ? rules.allows_struct || !at_block() : at(Dot);
    const ast::Expr* value = has_value ? expr(rules.without_let()) : nullptr;
    if (kind == Return) {
        auto* node = make<ast::ReturnExpr>();
        node->value = value;
        return done(node, start);
    }
    auto* node = make<ast::BreakExpr>();
    node->label = label;
    node->value = value;
    return done(node, start);
}

}  // namespace umber::syntax
