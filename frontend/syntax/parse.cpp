#include "frontend/syntax/parse.h"

#include "frontend/syntax/lexer.h"
#include "frontend/syntax/parser.h"

namespace umber::syntax {
namespace {

Span end_of(const std::vector<Token>& tokens, Span range) {
    const uint32_t end = tokens.empty() ? range.begin : tokens.back().span.end;
    return {end, end};
}

template <class Parse>
auto parse_all(Context& context, List<Token> tokens, Span whole, std::string_view what, Parse parse) {
    Parser parser(context, tokens, whole);
    const auto result = parse(parser);
    parser.expect_end(what);
    parser.finish();
    return result;
}

}  // namespace

const ast::File& parse_file(Context& context, const SourceFile& file, Bodies bodies) {
    const LexedText lexed = lex(context, file, bodies);
    Parser parser(context, lexed.tokens, end_of(lexed.tokens, file.span()), &file);
    auto* tree = context.arena.make<ast::File>();
    tree->items = parser.items(ItemPlace::Module, &tree->attributes);
    tree->comments = context.arena.copy(lexed.comments);
    parser.finish();
    return *tree;
}

const ast::Expr& body_syntax(Context& context, const ast::FunctionItem& function) {
    if (!function.is_skipped) return *function.body;
    const Span span = function.body->span;
    const SourceFile& file = *context.sources.file_of(span);
    const LexedText lexed = lex_part(context, file, span);
    Parser parser(context, lexed.tokens, end_of(lexed.tokens, span), &file);
    const ast::Expr* body = parser.block();
    parser.expect_end("the body");
    parser.finish();
    return *body;
}

List<Token> tokenize(Context& context, const SourceFile& file) { return context.arena.copy(lex(context, file).tokens); }

const ast::Expr& parse_expr(Context& context, List<Token> tokens, Span whole) {
    return *parse_all(context, tokens, whole, "the expression", [](Parser& parser) {
        const ast::Expr* value = parser.attributed_expr();
        // As in Rust, a macro that ends in `;` may still be used as an expression.
        parser.eat(TokenKind::Semicolon);
        return value;
    });
}

const ast::Type& parse_type(Context& context, List<Token> tokens, Span whole) {
    return *parse_all(context, tokens, whole, "the type", [](Parser& parser) { return parser.type(); });
}

const ast::Pattern& parse_pattern(Context& context, List<Token> tokens, Span whole) {
    return *parse_all(context, tokens, whole, "the pattern", [](Parser& parser) { return parser.pattern(); });
}

List<const ast::Stmt*> parse_statements(Context& context, List<Token> tokens, Span whole) {
    return parse_all(context, tokens, whole, "the statements", [](Parser& parser) { return parser.statements(); });
}

List<const ast::Item*> parse_items(Context& context, List<Token> tokens, Span whole) {
    return parse_all(context, tokens, whole, "the items",
                     [](Parser& parser) { return parser.items(ItemPlace::Unknown, nullptr); });
}

List<const ast::Expr*> parse_arguments(Context& context, List<Token> tokens, Span whole) {
    return parse_all(context, tokens, whole, "the arguments",
                     [](Parser& parser) { return parser.remaining_arguments(); });
}

}  // namespace umber::syntax
