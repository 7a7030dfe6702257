// What operators apply to: names, literals, groups and closures, with the calls, fields and indices after them.
#include "frontend/syntax/parser.h"
#include "ir/support/ascii.h"

namespace umber::syntax {

using enum TokenKind;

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
