#include "frontend/syntax/parser.h"
#include "frontend/syntax/symbols.h"

namespace umber::syntax {

using enum TokenKind;

ast::Item* Parser::function() {
    bump();
    auto* node = make<ast::FunctionItem>();
    node->name = ident("the function's name");
    node->generics.params = generic_params();
    if (!at(OpenParen)) {
        expected("`(`");
        return skip_item(node->name);
    }
    SmallVector<ast::Param, 4> params;
    Group group = open_group();
    while (next_element(group)) {
        const ast::Attributes outer = attributes();
        const bool is_self = at_self_param();
        ast::Param next = is_self ? self_param() : param();
        next.attributes = outer;
        if (is_self && !params.empty()) report(kMisplaced, next.span, "`self` must be the first parameter");
        node->has_self |= is_self && params.empty();
        params.push_back(next);
    }
    node->params = keep(params);
    if (at(Colon) || at(FatArrow)) {
        report(kUnexpectedToken, token_.span, format("expected `->`, found {}", describe(token_.kind)))
            .suggest("the result's type follows an arrow", token_.span, " ->");
        token_.kind = Arrow;
    }
    if (eat(Arrow)) node->result = type();
    node->generics.predicates = where_clause();
    function_body(*node);
    return node;
}

void Parser::function_body(ast::FunctionItem& function) {
    if (eat(Semicolon)) return;
    if (at(Skipped)) {
        function.is_skipped = true;
        function.body = error_expr(bump());
        return;
    }
    if (!at_block()) {
        expected(function.result == nullptr ? "`->` or `{`" : "`{`");
        const Span skipped = token_.span;
        if (skip_to_block()) function.result = error_type(skipped);
    }
    const bool has_block = at_block();
    const size_t before = outward_items_ + calls_.size();
    function.body = block(&function.attributes);
    function.may_declare = outward_items_ + calls_.size() != before;
    if (!has_block) skip_item({});
}

bool Parser::at_self_param() const {
    size_t ahead = at(And) ? (next_is(Lifetime) ? 2 : 1) : 0;
    if (next_is(Mut, ahead)) ++ahead;
    return peek(ahead).symbol == sym::kSelfValue && !next_is(ColonColon, ahead + 1);
}

ast::Param Parser::self_param() {
    const Span start = token_.span;
    const bool is_view = eat(And);
    eat(Lifetime);
    const bool is_mutable = eat(Mut);
    const ast::Ident name = take_ident();
    ast::Param result{.pattern = binding(name, is_mutable && !is_view)};
    result.type = !is_view && eat(Colon) ? type() : path_type(simple_path({sym::kSelfType, name.span}));
    if (is_view) {
        auto* view = done(make<ast::ViewType>(), start);
        view->is_mutable = is_mutable;
        view->target = std::exchange(result.type, view);
    }
    result.span = since(start);
    return result;
}

ast::Param Parser::param() {
    if (!next_is(Colon) && at_foreign_declaration()) return foreign_param(nullptr);
    const Span start = token_.span;
    ast::Param result{.pattern = pattern_without_alternatives()};
    if (!eat(Colon)) expected("`:` and the parameter's type");
    const bool has_type = previous_.kind == Colon || (can_start_type(token_.kind) && !token_.starts_line);
    result.type = has_type ? type() : error_type(gap_after_previous());
    result.span = since(start);
    return result;
}

}  // namespace umber::syntax
