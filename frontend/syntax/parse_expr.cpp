// Prefix and infix operators, by precedence climbing.
#include <array>

#include "frontend/syntax/parser.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

struct Operator {
    Precedence precedence = Precedence::None;
    ast::BinaryOp op = ast::BinaryOp::Add;
};

constexpr auto kOperators = [] {
    using Op = ast::BinaryOp;
    std::array<Operator, static_cast<size_t>(End) + 1> table{};
    const auto add = [&](TokenKind kind, Precedence precedence, Op op = Op::Add) {
        table[static_cast<size_t>(kind)] = {precedence, op};
    };
    const auto add_pair = [&](TokenKind kind, TokenKind assigning, Precedence precedence, Op op) {
        add(kind, precedence, op);
        add(assigning, Precedence::Assign, op);
    };
    add(As, Precedence::Cast);
    add_pair(Star, StarEqual, Precedence::Product, Op::Multiply);
    add_pair(Slash, SlashEqual, Precedence::Product, Op::Divide);
    add_pair(Percent, PercentEqual, Precedence::Product, Op::Remainder);
    add_pair(Plus, PlusEqual, Precedence::Sum, Op::Add);
    add_pair(Minus, MinusEqual, Precedence::Sum, Op::Subtract);
    add_pair(ShiftLeft, ShiftLeftEqual, Precedence::Shift, Op::ShiftLeft);
    add_pair(ShiftRight, ShiftRightEqual, Precedence::Shift, Op::ShiftRight);
    add_pair(And, AndEqual, Precedence::BitAnd, Op::BitAnd);
    add_pair(Caret, CaretEqual, Precedence::BitXor, Op::BitXor);
    add_pair(Or, OrEqual, Precedence::BitOr, Op::BitOr);
    add(EqualEqual, Precedence::Compare, Op::Equal);
    add(NotEqual, Precedence::Compare, Op::NotEqual);
    add(Less, Precedence::Compare, Op::Less);
    add(LessEqual, Precedence::Compare, Op::LessEqual);
    add(Greater, Precedence::Compare, Op::Greater);
    add(GreaterEqual, Precedence::Compare, Op::GreaterEqual);
    add(AndAnd, Precedence::And, Op::And);
    add(OrOr, Precedence::Or, Op::Or);
    for (const TokenKind kind : {DotDot, DotDotEqual, DotDotDot}) add(kind, Precedence::Range);
    add(Equal, Precedence::Assign);
    return table;
}();

Operator operator_of(TokenKind kind) { return kOperators[static_cast<size_t>(kind)]; }

/// The tokens that cannot be part of the operand before them. A `<` might open generic arguments.
constexpr auto kEndsOperand = [] {
    std::array<bool, kOperators.size()> table{};
    for (size_t kind = 0; kind < table.size(); ++kind) table[kind] = kOperators[kind].precedence != Precedence::None;
    for (const TokenKind kind : {Comma, Semicolon, CloseParen, CloseBracket, CloseBrace})
        table[static_cast<size_t>(kind)] = true;
    table[static_cast<size_t>(Less)] = false;
    return table;
}();

Precedence tighter_than(Precedence precedence) { return static_cast<Precedence>(static_cast<uint8_t>(precedence) + 1); }

bool is_let_chain(const ast::Expr* condition) {
    while (const auto* both = condition->try_as<ast::BinaryExpr>()) {
        if (both->op != ast::BinaryOp::And) return false;
        if (both->right->kind == ast::ExprKind::Let) return true;
        condition = both->left;
    }
    return condition->kind == ast::ExprKind::Let;
}

}  // namespace

bool can_start_expr(TokenKind kind) {
    constexpr TokenKind kKinds[] = {
        OpenParen,  OpenBracket, OpenBrace,    Minus,           Not,          Star,     And,   AndAnd, Or,
        OrOr,       DotDot,      DotDotEqual,  Tilde,           Pound,        Lifetime, If,    Match,  Loop,
        While,      For,         Break,        Continue,        Return,       Move,     Const, Unsafe, Async,
        Underscore, Error,       ExprFragment, LiteralFragment, BlockFragment};
    return can_start_path(kind) || is_literal(kind) || std::ranges::find(kKinds, kind) != std::end(kKinds);
}

ast::Expr* Parser::attributed_expr() {
    if (!at(Pound)) return expr();
    const ast::Attributes outer = attributes();
    ast::Expr* value = expr();
    value->attributes = concatenate(outer, value->attributes);
    return value;
}

/// Whether a name or a number comes next that nothing extends, as a call, a path or C's `++` would.
bool Parser::at_lone_operand() const {
    if (!at(Ident) && !at(Integer) && !at(Float)) return false;
    const TokenKind next = peek(1).kind;
    if (next == Plus || next == Minus ? next_is(next, 2) : !kEndsOperand[static_cast<size_t>(next)]) return false;
    return depth_ + 1 < kDeepestLevel;
}

ast::Expr* Parser::lone_operand() {
    const Level level(*this);
    return at(Ident) ? lone_name<ast::PathExpr>() : literal();
}

/// Most operands are a single token, which needs none of the rules for prefixes and suffixes.
ast::Expr* Parser::binary(Precedence lowest, ExprRules rules) {
    const bool is_lone = at_lone_operand();
    if (is_lone && operator_of(peek(1).kind).precedence < lowest) return lone_operand();
    Chain chain(*this);
    return operators_after(is_lone ? lone_operand() : unary(rules), chain, lowest, rules);
}

/// Reads `and` and `or` as the operators that they are in other languages.
Precedence Parser::precedence_here() {
    if (at(Question)) return Precedence::Assign;
    if (at(Ident) && !token_.starts_line && (is_word(token_, "and") || is_word(token_, "or")) &&
        can_start_expr(peek(1).kind) && previous_.kind != CloseFragment) {
        const std::string_view word = name_of(token_);
        token_.kind = word == "and" ? AndAnd : OrOr;
        report(kForeignSyntax, token_.span, format("`{}` is written {} in Umber", word, describe(token_.kind)))
            .suggest("use the operator", token_.span, std::string(spelling(token_.kind)));
    }
    return operator_of(token_.kind).precedence;
}

ast::Expr* Parser::operators_after(ast::Expr* left, Chain& chain, Precedence lowest, ExprRules rules) {
    for (Precedence last = Precedence::None;;) {
        const Precedence precedence = precedence_here();
        if (precedence < lowest) return left;
        if (!chain.grow()) return error_expr(since(chain.start));
        bool is_bad = false;
        if (precedence == last && (last == Precedence::Compare || last == Precedence::Range)) {
            const bool is_range = last == Precedence::Range;
            report(kAmbiguousExpression, token_.span,
                   is_range ? "ranges cannot be chained" : "comparisons cannot be chained")
                .help(is_range ? "for a stride, write `(a..b).step_by(n)`"
                               : "write `a < b && b < c`, or add parentheses");
            is_recovering_ = is_bad = true;
        } else if (rules.allows_let && precedence < Precedence::And && is_let_chain(left)) {
            report(kMisplaced, token_.span, "only `&&` can join a `let` to the rest of a condition");
            is_bad = true;
        }
        left = apply_operator(left, chain.start, rules);
        if (is_bad) left = error_expr(left->span);
        last = precedence;
    }
}

ast::Expr* Parser::apply_operator(ast::Expr* left, Span start, ExprRules rules) {
    const Level level(*this);
    const TokenKind kind = token_.kind;
    const auto [precedence, op] = operator_of(kind);
    if (kind == Question) return ternary(left, start, rules.without_let());
    if (precedence == Precedence::Range) return range(left, start, rules);
    const Span op_span = bump();
    if (precedence == Precedence::Cast) {
        auto* node = make<ast::CastExpr>();
        node->operand = left;
        node->type = type(PathStyle::Cast);
        return done(node, start);
    }
    if (precedence == Precedence::Assign) {
        auto* node = make<ast::AssignExpr>();
        node->is_compound = kind != Equal;
        node->op = op;
        node->op_span = op_span;
        node->target = left;
        node->value = expr(rules.without_let());
        return done(node, start);
    }
    auto* node = make<ast::BinaryExpr>();
    node->op = op;
    node->op_span = op_span;
    node->left = left;
    node->right = binary(tighter_than(precedence), kind == AndAnd ? rules : rules.without_let());
    return done(node, start);
}

/// Passes `..` or `..=`, and tells whether it is inclusive.
bool Parser::range_operator() {
    if (at(DotDotDot)) {
        report(kUnexpectedToken, token_.span, "a range is written with `..` or `..=`, not `...`")
            .suggest("to include the end", token_.span, "..=");
    }
    bump();
    return previous_.kind != DotDot;
}

ast::Expr* Parser::range(const ast::Expr* low, Span start, ExprRules rules) {
    auto* node = make<ast::RangeExpr>();
    node->low = low;
    node->is_inclusive = range_operator();
    if (at(OpenBrace) && !rules.allows_struct) {
        if (node->is_inclusive) node->high = missing_expr();
    } else if (node->is_inclusive || can_start_expr(token_.kind)) {
        node->high = binary(tighter_than(Precedence::Range), rules.without_let());
    }
    return done(node, start);
}

ast::Expr* Parser::unary(ExprRules rules) {
    Level level(*this);
    const Span start = token_.span;
    if (level.is_too_deep()) return error_expr(start);
    switch (token_.kind) {
        case Tilde:
            report(kForeignSyntax, start, "`~` is written `!` in Umber")
                .suggest("`!` flips an integer's bits", start, "!");
            [[fallthrough]];
        case Not: return prefix_operator(ast::UnaryOp::Not, rules);
        case Minus: return prefix_operator(ast::UnaryOp::Negate, rules);
        case Star: return prefix_operator(ast::UnaryOp::Deref, rules);
        case Plus: {
            const size_t first_position = position_;
            const bool is_increment = at_doubled(Plus);
            if (!is_increment) {
                report(kForeignSyntax, start, "Umber has no unary `+`").suggest("remove it", start, "");
            } else {
                bump();
            }
            bump();
            ast::Expr* operand = unary(rules.without_let());
            return is_increment ? increment(operand, true, start, first_position) : operand;
        }
        case And:
        case AndAnd: {
            eat_leading(And);
            auto* node = make<ast::BorrowExpr>();
            node->is_mutable = eat(Mut);
            node->operand = unary(rules.without_let());
            return done(node, start);
        }
        case DotDot:
        case DotDotEqual: return range(nullptr, start, rules);
        case Pound: {
            const ast::Attributes outer = attributes();
            ast::Expr* value = unary(rules);
            value->attributes = concatenate(outer, value->attributes);
            return value;
        }
        case Let: return let_condition(rules);
        case OpenParen:
            if (at_foreign_cast()) return foreign_cast(rules);
            break;
        default: break;
    }
    Chain chain(*this);
    return suffixes_after(primary(rules), chain);
}

ast::Expr* Parser::prefix_operator(ast::UnaryOp op, ExprRules rules) {
    const Span start = bump();
    auto* node = make<ast::UnaryExpr>();
    node->op = op;
    node->operand = unary(rules.without_let());
    return done(node, start);
}

}  // namespace umber::syntax
