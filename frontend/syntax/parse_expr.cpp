// Operators, by precedence climbing, and their operands.
#include <array>

#include "frontend/syntax/characters.h"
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

/// Most operands are a single token, and so are spared the general rules.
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

ast::Expr* Parser::suffixes_after(ast::Expr* operand, Chain& chain) {
    for (;;) {
        const TokenKind kind = token_.kind;
        const bool is_try = kind == Question && !at_ternary();
        if (kind != Dot && kind != OpenParen && kind != OpenBracket && !is_try) {
            // `a--b` is a subtraction.
            const bool is_increment = at_doubled(Plus) || (at_doubled(Minus) && !can_start_expr(peek(2).kind));
            if (!is_increment) return operand;
        }
        if (!chain.grow()) return error_expr(since(chain.start));
        if (kind == Dot) {
            operand = member(operand, chain.start);
        } else if (kind == OpenParen) {
            auto* node = make<ast::CallExpr>();
            node->callee = operand;
            operand = arguments(node->arguments) ? node : error_expr({});
        } else if (kind == OpenBracket) {
            auto* node = make<ast::IndexExpr>();
            bump();
            node->base = operand;
            node->index = expr();
            operand = close_group(CloseBracket) ? node : error_expr({});
        } else if (is_try) {
            auto* node = make<ast::TryExpr>();
            bump();
            node->operand = std::exchange(operand, node);
        } else {
            bump();
            bump();
            operand = increment(operand, kind == Plus, chain.start, chain.first_position);
        }
        done(operand, chain.start);
    }
}

/// A name, or the digits of a tuple's field.
ast::Ident Parser::field_name() {
    const bool is_wrapped = (at(LiteralFragment) || at(ExprFragment)) && next_is(CloseFragment, 2);
    const Token& number = peek(is_wrapped ? 1 : 0);
    if (number.kind != Integer || !std::ranges::all_of(text(number.span), is_digit))
        return ident("the name of a field");
    skip_tree();
    return {context_.symbols.intern(text(number.span)), number.span};
}

ast::Expr* Parser::member(const ast::Expr* base, Span start) {
    bump();
    if (eat(Await)) {
        left_out(previous_.span, "`await`", "a shader runs to its end; call the function directly");
        return error_expr(start);
    }
    const ast::PathSegment name = !at(Ident)                             ? ast::PathSegment{field_name(), {}}
                                  : next_is(ColonColon) || next_is(Less) ? path_segment(PathStyle::Expr)
                                                                         : ast::PathSegment{take_ident(), {}};
    if (!name.ident.name) return error_expr(start);
    if (at(OpenParen) && previous_.kind != Integer && previous_.kind != CloseFragment) {
        auto* node = make<ast::MethodCallExpr>();
        node->receiver = base;
        node->method = name;
        return arguments(node->arguments) ? node : error_expr(start);
    }
    if (!name.arguments.empty()) {
        expected("`(` after a method's generic arguments");
        return error_expr(start);
    }
    auto* node = make<ast::FieldExpr>();
    node->base = base;
    node->name = name.ident;
    return node;
}

bool Parser::arguments(List<const ast::Expr*>& out) {
    SmallVector<const ast::Expr*> values;
    Group group = open_group();
    while (next_element(group)) values.push_back(attributed_expr());
    out = keep(values);
    return group.is_intact;
}

List<const ast::Expr*> Parser::remaining_arguments() {
    SmallVector<const ast::Expr*> values;
    Group group{End};
    while (next_element(group)) values.push_back(attributed_expr());
    return keep(values);
}

ast::Expr* Parser::primary(ExprRules rules) {
    if (can_start_path(token_.kind)) return path_or_struct(rules);
    if (is_literal(token_.kind)) return literal();
    if (at_block_like()) return block_like();
    switch (token_.kind) {
        case OpenParen: return parenthesized();
        case OpenBracket: return array();
        case Or:
        case OrOr:
        case Move: return closure(rules);
        case Break:
        case Continue:
        case Return: return jump(rules);
        case ExprFragment:
        case LiteralFragment: return expr_fragment();
        case Underscore: return leaf<ast::Expr>(ast::ExprKind::Underscore, bump());
        case Error: return error_expr(bump());
        case Dot:
            if ((next_is(Integer) || next_is(Float)) && token_.span.end == peek(1).span.begin) return literal();
            break;
        default: break;
    }
    return take_keyword_as_name() ? path_or_struct(rules) : missing_expr();
}

ast::Expr* Parser::missing_expr() {
    Diagnostic& diagnostic = expected("an expression");
    if (at(Mod) && next_is(OpenParen)) {
        diagnostic.suggest("GLSL's `mod` has another name", token_.span, "mod_floor");
        bump();
    }
    return error_expr(gap_after_previous());
}

ast::Expr* Parser::expr_fragment() {
    bump();
    ast::Expr* value = attributed_expr();
    close_group(CloseFragment);
    return value;
}

ast::Expr* Parser::path_or_struct(ExprRules rules) {
    const TokenKind next = peek(1).kind;
    const bool is_extended = next == ColonColon || next == Less || next == Not || next == OpenBrace;
    if (at(Ident) && !is_extended) return lone_name<ast::PathExpr>();
    const Span start = token_.span;
    const ast::Path name = path(PathStyle::Expr);
    if (!name.segments.back().ident.name) return error_expr(name.span);
    if (at_macro_arguments()) {
        auto* node = make<ast::MacroExpr>();
        macro_call(node->call, name, start);
        return previous_.is_suspect ? error_expr(since(start)) : done(node, start);
    }
    if (!at(OpenBrace)) return path_expr(name);
    if (rules.allows_struct) return struct_literal(name, start);
    // No block starts like this, and none is followed by another.
    const bool has_fields = next_is(Ident) && (next_is(Colon, 2) || next_is(Comma, 2));
    if (!has_fields ||
        !(next_is(OpenBrace, after_tree(0)) || next_is(Dot, after_tree(0)) || next_is(EqualEqual, after_tree(0)))) {
        return path_expr(name);
    }
    ast::Expr* value = struct_literal(name, start);
    report(kAmbiguousExpression, value->span, "a struct literal needs parentheses here")
        .suggest("otherwise its `{` would start the block", value->span, format("({})", text(value->span)));
    return value;
}

ast::Expr* Parser::struct_literal(const ast::Path& path, Span start) {
    auto* node = make<ast::StructExpr>();
    node->path = path;
    SmallVector<ast::FieldInit, 4> fields;
    Group group = open_group();
    while (next_element(group)) {
        if (eat(DotDot)) {
            node->has_rest = true;
            if (!at_group_end()) node->base = expr();
            group.is_intact &= close_group(CloseBrace);
            break;
        }
        ast::FieldInit field{.attributes = attributes()};
        const bool may_be_short = at(Ident);
        field.name = field_name();
        if (field.name.name && at(Equal)) {
            report(kUnexpectedToken, token_.span, "expected `:`, found `=`")
                .suggest("a field takes a colon", token_.span, ":");
            token_.kind = Colon;
        }
        if (may_be_short && !at(Colon)) {
            field.value = path_expr(simple_path(field.name));
            if (!at(Comma) && !at_group_end() && !token_.starts_line) field.value = nullptr;
        }
        if (field.value == nullptr) field.value = expect(Colon) ? expr() : error_expr(field.name.span);
        if (field.name.name) fields.push_back(field);
        group.is_intact &= static_cast<bool>(field.name.name);
    }
    if (!group.is_intact) return error_expr(since(start));
    node->fields = keep(fields);
    return done(node, start);
}

ast::Expr* Parser::parenthesized() {
    const Span start = token_.span;
    SmallVector<const ast::Expr*, 4> elements;
    Group group = open_group();
    group.guesses_commas = false;
    while (next_element(group)) elements.push_back(attributed_expr());
    if (!group.is_intact) return error_expr(since(start));
    // `(..)` is a tuple only to the left of `=`, and so is left to the type checker.
    if (elements.size() == 1 && !group.has_comma) {
        auto* node = make<ast::ParenExpr>();
        node->inner = elements[0];
        return done(node, start);
    }
    auto* node = make<ast::TupleExpr>();
    node->elements = keep(elements);
    return done(node, start);
}

ast::Expr* Parser::array() {
    const Span start = token_.span;
    SmallVector<const ast::Expr*> elements;
    Group group = open_group();
    while (next_element(group)) {
        elements.push_back(attributed_expr());
        if (elements.size() > 1 || !eat(Semicolon)) continue;
        auto* node = make<ast::RepeatExpr>();
        node->element = elements[0];
        node->length = expr();
        return close_group(CloseBracket) ? done(node, start) : error_expr(since(start));
    }
    if (!group.is_intact) return error_expr(since(start));
    auto* node = make<ast::ArrayExpr>();
    node->elements = keep(elements);
    return done(node, start);
}

ast::Expr* Parser::closure(ExprRules rules) {
    const Span start = token_.span;
    auto* node = make<ast::ClosureExpr>();
    node->is_move = eat(Move);
    SmallVector<ast::Param, 2> params;
    bool is_intact = eat_leading(Or);
    while (is_intact && !eat_leading(Or)) {
        const Span param_start = token_.span;
        ast::Param param{.attributes = attributes(), .pattern = pattern_without_alternatives()};
        if (eat(Colon)) param.type = type();
        param.span = since(param_start);
        params.push_back(param);
        is_intact = eat(Comma) || at(Or) || at(OrOr);
    }
    if (!is_intact) {
        expected(params.empty() ? "`|`" : "`,` or `|`");
        return error_expr(since(start));
    }
    node->params = keep(params);
    if (eat(Arrow)) {
        node->result = type();
        node->body = block();
    } else {
        node->body = expr(rules.without_let());
    }
    return done(node, start);
}

}  // namespace umber::syntax
