// C's `for`, `switch`, `? :` and `++`. Each gets one error with its Umber spelling, and then the tree that was meant.
#include "frontend/syntax/parser.h"

namespace umber::syntax {

using enum TokenKind;

bool Parser::at_foreign_for() const {
    if (!next_is(OpenParen)) return false;
    size_t ahead = 2;
    while (!is_close(peek(ahead).kind) && !next_is(Semicolon, ahead)) ahead = after_tree(ahead);
    return next_is(Semicolon, ahead);
}

ast::Expr* Parser::foreign_for(ast::Ident label) {
    const Level level(*this);
    const Span start = bump();
    bump();
    while (at(Let) || at(Mut) || (at(Ident) && next_is(Ident))) bump();
    const ast::Ident counter = at(Ident) ? take_ident() : ast::Ident{{}, start};
    auto* range = make<ast::RangeExpr>();
    if (eat(Equal)) range->low = expr();
    if (eat(Semicolon) && token_.symbol == counter.name && (next_is(Less) || next_is(LessEqual))) {
        bump();
        range->is_inclusive = at(LessEqual);
        bump();
        range->high = binary(Precedence::BitOr, {});
    }
    const bool steps_by_one =
        eat(Semicolon) && next_is(CloseParen, 3) && next_is(Plus) && (at(Plus) || next_is(Plus, 2));
    skip_to_group_end();
    bump();

    const Span header = since(start);
    const bool is_range = counter.name && range->low != nullptr && range->high != nullptr && steps_by_one;
    if (is_range) {
        const std::string fixed = format("for {} in {}{}{}", text(counter.span), text(range->low->span),
                                         range->is_inclusive ? "..=" : "..", text(range->high->span));
        report(kForeignSyntax, header, format("`for` runs over a range: write `{}`", fixed))
            .suggest("write it like this", header, fixed);
    } else {
        report(kForeignSyntax, header, "`for` runs over a range, as in `for i in 0..n`")
            .help("`(0..n).rev()` counts down and `(0..n).step_by(2)` strides; for anything else, use `while`");
    }
    auto* node = make<ast::ForExpr>();
    node->label = label;
    node->pattern = binding(counter, false);
    node->source = is_range ? done(range, start) : error_expr(header);
    node->body = body_after(node->source);
    return done(node, start);
}

ast::Expr* Parser::foreign_switch() {
    const Level level(*this);
    const Span start = bump();
    report(kForeignSyntax, start, "`switch` is written `match` in Umber")
        .help("write `match x { 0 => a, 1 | 2 => b, _ => c }`; arms do not fall through, and need no `break`");
    auto* node = make<ast::MatchExpr>();
    node->value = expr({.allows_struct = false});
    if (!expect(OpenBrace)) return error_expr(since(start));
    SmallVector<ast::MatchArm, 4> arms;
    while (is_word(token_, "case") || is_word(token_, "default")) arms.push_back(foreign_case());
    skip_to_group_end();
    // A `switch` need not cover every value.
    const Span end = bump();
    arms.push_back({.pattern = error_pattern(end), .body = error_expr(end)});
    node->arms = keep(arms);
    return done(node, start);
}

ast::MatchArm Parser::foreign_case() {
    const Level level(*this);
    const Span start = token_.span;
    const auto at_label = [&] { return is_word(token_, "case") || (is_word(token_, "default") && next_is(Colon)); };
    auto* choice = make<ast::OrPattern>();
    SmallVector<const ast::Pattern*> labels;
    do {
        bump();
        labels.push_back(at(Colon) ? leaf<ast::Pattern>(ast::PatternKind::Wildcard, previous_.span) : pattern());
        expect(Colon);
    } while (at_label());
    choice->alternatives = keep(labels);
    const ast::Pattern* matched = labels.size() == 1 ? labels[0] : done(choice, start);

    StmtList body;
    while (!at_group_end() && !at_label()) {
        const size_t before = position_;
        synchronize();
        if (!eat(Break) && !eat(Semicolon)) statement(body);
        if (position_ == before) skip_tree();
    }
    auto* block = make<ast::BlockExpr>();
    block->statements = keep(body);
    return {.pattern = matched, .body = done(block, start)};
}

/// Whether this `?` has a `:` to go with it, which after Rust's `?` it never has.
bool Parser::at_ternary() const {
    if (!(can_start_expr(peek(1).kind) || next_is(Dot)) || next_is(Or) || next_is(OrOr)) return false;
    for (size_t ahead = 1; ahead < kFarthest; ahead = after_tree(ahead, kFarthest)) {
        const TokenKind kind = peek(ahead).kind;
        if (kind == Colon) return true;
        // A colon may also follow a closure's parameter, a label, or a name in the next statement.
        if (is_close(kind) || kind == Semicolon || kind == Comma || kind == OpenBrace || kind == BlockFragment ||
            kind == Or || kind == Lifetime || kind == FatArrow ||
            (is_keyword(kind) && !is_literal(kind) && kind != As)) {
            return false;
        }
    }
    return false;
}

ast::Expr* Parser::ternary(const ast::Expr* condition, Span start, ExprRules rules) {
    // Each side goes into a statement of a block.
    const Level block_level(*this), statement_level(*this);
    const Span question = bump();
    const ast::Expr* if_true = expr(rules);
    const ast::Expr* if_false = expect(Colon) ? expr(rules) : error_expr(question);
    auto* node = make<ast::IfExpr>();
    node->branches = context_.arena.list<ast::IfExpr::Branch>({{condition, block_of(if_true)}});
    node->otherwise = block_of(if_false);
    Diagnostic& diagnostic = report(kForeignSyntax, question, "Umber has no `? :`, as `if ... else` is an expression");
    constexpr size_t kLongestRewritten = 1000;
    if (text(since(start)).size() < kLongestRewritten) {
        diagnostic.suggest(
            "use `if`", since(start),
            format("if {} {{ {} }} else {{ {} }}", text(condition->span), text(if_true->span), text(if_false->span)));
    }
    return done(node, start);
}

/// After all of `i++` or `++i`, which starts at `first_position`.
ast::Expr* Parser::increment(const ast::Expr* target, bool is_up, Span start, size_t first_position) {
    const Span whole = since(start);
    const char sign = is_up ? '+' : '-';
    Diagnostic& diagnostic = report(kForeignSyntax, whole, format("Umber has no `{0}{0}`: write `{0}= 1`", sign));
    if (first_position != statement_position_ || !(at(Semicolon) || at_group_end())) {
        diagnostic.help("an assignment has no value, so make it a statement of its own");
        return error_expr(whole);
    }
    diagnostic.suggest("write it like this", whole, format("{} {}= 1", text(target->span), sign));
    auto* one = done(make<ast::IntegerExpr>(), start);
    one->value = 1;
    auto* node = make<ast::AssignExpr>();
    node->is_compound = true;
    node->op = is_up ? ast::BinaryOp::Add : ast::BinaryOp::Subtract;
    node->op_span = whole;
    node->target = target;
    node->value = one;
    return done(node, start);
}

}  // namespace umber::syntax
