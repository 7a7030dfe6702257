#include "frontend/syntax/parser.h"
#include "frontend/syntax/symbols.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

bool can_start_value(TokenKind kind) {
    return is_literal(kind) || kind == Minus || kind == LiteralFragment || kind == ExprFragment;
}

}  // namespace

bool can_start_pattern(TokenKind kind) {
    constexpr TokenKind kKinds[] = {Underscore, OpenParen,   OpenBracket,     And,  AndAnd, Ref, Mut,
                                    DotDot,     DotDotEqual, PatternFragment, Error};
    return can_start_path(kind) || can_start_value(kind) || std::ranges::find(kKinds, kind) != std::end(kKinds);
}

const ast::Pattern* Parser::pattern() {
    const Level level(*this);
    const Span start = token_.span;
    eat(Or);
    const ast::Pattern* first = pattern_without_alternatives();
    if (!at(Or) && !at(OrOr)) return first;
    SmallVector<const ast::Pattern*> alternatives{first};
    while (at(Or) || at(OrOr)) {
        if (at(OrOr)) {
            report(kUnexpectedToken, token_.span, "expected `|`, found `||`")
                .suggest("one bar separates patterns", token_.span, "|");
        }
        bump();
        alternatives.push_back(pattern_without_alternatives());
    }
    auto* node = make<ast::OrPattern>();
    node->alternatives = keep(alternatives);
    return done(node, start);
}

const ast::Pattern* Parser::pattern_without_alternatives() {
    Level level(*this);
    const Span start = token_.span;
    if (level.is_too_deep()) return error_pattern(start);
    if (is_keyword(token_.kind)) take_keyword_as_name();
    switch (token_.kind) {
        case Underscore: return leaf<ast::Pattern>(ast::PatternKind::Wildcard, bump());
        case Error: return error_pattern(bump());
        case Ref:
        case Mut: return binding_pattern();
        case OpenParen: return tuple_pattern();
        case OpenBracket: {
            auto* node = make<ast::SlicePattern>();
            Group group = open_group();
            node->elements = pattern_list(group);
            return done(node, start);
        }
        case And:
        case AndAnd: {
            eat_leading(And);
            auto* node = make<ast::ViewPattern>();
            node->is_mutable = eat(Mut);
            node->target = pattern_without_alternatives();
            return done(node, start);
        }
        case DotDot:
            if (can_start_value(peek(1).kind) || can_start_path(peek(1).kind)) return range_pattern(nullptr, start);
            return leaf<ast::Pattern>(ast::PatternKind::Rest, bump());
        case DotDotEqual: return range_pattern(nullptr, start);
        case PatternFragment: {
            bump();
            const ast::Pattern* inner = pattern();
            close_group(CloseFragment);
            return inner;
        }
        default: break;
    }
    if (can_start_path(token_.kind)) return path_pattern();
    if (!can_start_value(token_.kind)) {
        expected("a pattern");
        return error_pattern(gap_after_previous());
    }
    const ast::Expr* value = pattern_value();
    if (at_range_operator()) return range_pattern(value, start);
    if (value->kind == ast::ExprKind::Error) return error_pattern(value->span);
    auto* node = make<ast::LiteralPattern>();
    node->value = value;
    return done(node, start);
}

const ast::Pattern* Parser::binding_pattern() {
    const Span start = token_.span;
    auto* node = make<ast::BindingPattern>();
    node->is_ref = eat(Ref);
    node->is_mutable = eat(Mut);
    if (at(OpenParen) && node->is_mutable) {
        report(kMisplaced, previous_.span, "`mut` goes on each name of a pattern").help("write `(mut a, mut b)`");
        return tuple_pattern();
    }
    node->name = ident();
    if (!node->name.name) return error_pattern(since(start));
    if (eat(At)) node->subpattern = pattern_without_alternatives();
    return done(node, start);
}

const ast::Pattern* Parser::path_pattern() {
    constexpr TokenKind kAfterPath[] = {ColonColon, OpenParen, OpenBrace, Not, DotDot, DotDotEqual, DotDotDot};
    if (at(Ident) && std::ranges::find(kAfterPath, peek(1).kind) == std::end(kAfterPath) &&
        token_.symbol != sym::kSelfType) {
        return binding_pattern();
    }
    const Span start = token_.span;
    const ast::Path name = path(PathStyle::Expr);
    if (!name.segments.back().ident.name) return error_pattern(name.span);
    if (at(OpenBrace)) return struct_pattern(name, start);
    if (at_range_operator()) return range_pattern(path_expr(name), start);
    if (at(OpenParen)) {
        auto* node = make<ast::TupleStructPattern>();
        node->path = name;
        Group group = open_group();
        node->elements = pattern_list(group);
        return done(node, start);
    }
    if (at_macro_arguments()) {
        auto* node = make<ast::MacroPattern>();
        macro_call(node->call, name, start);
        return done(node, start);
    }
    auto* node = make<ast::PathPattern>();
    node->path = name;
    return done(node, start);
}

const ast::Pattern* Parser::struct_pattern(const ast::Path& path, Span start) {
    auto* node = make<ast::StructPattern>();
    node->path = path;
    SmallVector<ast::FieldPattern, 4> fields;
    Group group = open_group();
    while (next_element(group)) {
        ast::FieldPattern field{.attributes = attributes()};
        if (eat(DotDot)) {
            node->has_rest = true;
            close_group(CloseBrace);
            break;
        }
        if (next_is(Colon, after_tree(0))) {
            field.name = field_name();
            field.pattern = expect(Colon) ? pattern() : error_pattern(field.name.span);
        } else {
            const Level level(*this);
            field.pattern = binding_pattern();
            if (const auto* named = field.pattern->try_as<ast::BindingPattern>()) field.name = named->name;
        }
        if (field.name.name) fields.push_back(field);
        group.is_intact &= static_cast<bool>(field.name.name);
    }
    node->has_rest |= !group.is_intact;
    node->fields = keep(fields);
    return done(node, start);
}

/// If something was skipped, a `..` stands for it, so that the names that were read are still bound.
List<const ast::Pattern*> Parser::pattern_list(Group& group) {
    SmallVector<const ast::Pattern*> elements;
    while (next_element(group)) elements.push_back(pattern());
    const auto is_rest = [](const ast::Pattern* element) { return element->kind == ast::PatternKind::Rest; };
    if (!group.is_intact && std::ranges::none_of(elements, is_rest)) {
        elements.push_back(leaf<ast::Pattern>(ast::PatternKind::Rest, previous_.span));
    }
    return keep(elements);
}

const ast::Pattern* Parser::tuple_pattern() {
    const Span start = token_.span;
    Group group = open_group();
    const List<const ast::Pattern*> elements = pattern_list(group);
    if (elements.size() == 1 && !group.has_comma && elements[0]->kind != ast::PatternKind::Rest) return elements[0];
    auto* node = make<ast::TuplePattern>();
    node->elements = elements;
    return done(node, start);
}

bool Parser::at_range_operator() const { return at(DotDot) || at(DotDotEqual) || at(DotDotDot); }

const ast::Pattern* Parser::range_pattern(const ast::Expr* low, Span start) {
    auto* node = make<ast::RangePattern>();
    node->low = low;
    node->is_inclusive = range_operator();
    if (node->is_inclusive || can_start_value(token_.kind) || can_start_path(token_.kind)) node->high = pattern_value();
    for (const ast::Expr* end : {node->low, node->high}) {
        if (end != nullptr && end->kind == ast::ExprKind::Error) return error_pattern(since(start));
    }
    return done(node, start);
}

/// A literal, perhaps negated, or a path.
const ast::Expr* Parser::pattern_value() {
    Level level(*this);
    const Span start = token_.span;
    if (level.is_too_deep()) return error_expr(start);
    if (is_literal(token_.kind)) return literal();
    if (at(ExprFragment) || at(LiteralFragment)) return expr_fragment();
    if (previous_.kind != Minus && eat(Minus)) {
        auto* node = make<ast::UnaryExpr>();
        node->operand = pattern_value();
        return node->operand->kind == ast::ExprKind::Error ? node->operand : done(node, start);
    }
    if (previous_.kind == Minus || !can_start_path(token_.kind)) {
        expected("a literal");
        return error_expr(gap_after_previous());
    }
    const ast::Path name = path(PathStyle::Expr);
    return name.segments.back().ident.name ? path_expr(name) : error_expr(name.span);
}

}  // namespace umber::syntax
