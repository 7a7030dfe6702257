#include "frontend/syntax/parser.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

bool may_extend_name(TokenKind kind) {
    return kind == ColonColon || kind == Less || kind == ShiftLeft || kind == OpenParen || kind == Not;
}

}  // namespace

bool can_start_type(TokenKind kind) {
    constexpr TokenKind kKinds[] = {OpenParen, OpenBracket, And, AndAnd, Not,  Underscore,
                                    Impl,      Dyn,         Fn,  For,    Star, Error};
    return can_start_path(kind) || std::ranges::find(kKinds, kind) != std::end(kKinds);
}

const ast::Type* Parser::type(PathStyle style) {
    Level level(*this);
    const Span start = token_.span;
    if (level.is_too_deep()) return error_type(start);
    switch (token_.kind) {
        case And:
        case AndAnd: return view_type(style);
        case OpenParen: return tuple_type();
        case OpenBracket: return array_type();
        case Not: return leaf<ast::Type>(ast::TypeKind::Never, bump());
        case Underscore: return leaf<ast::Type>(ast::TypeKind::Infer, bump());
        case Error: return error_type(bump());
        case For: skip_lifetime_binder(); return type(style);
        case Dyn:
        case Fn:
        case Star: return left_out_type();
        case Impl: {
            bump();
            auto* node = make<ast::ImplType>();
            node->bounds = bounds();
            if (!node->bounds.empty()) return done(node, start);
            expected("a trait");
            return error_type(start);
        }
        case TypeFragment:
            if (!next_is(ColonColon, after_tree(0))) {
                bump();
                const ast::Type* inner = type();
                close_group(CloseFragment);
                return inner;
            }
            break;
        default: break;
    }
    if (can_start_path(token_.kind)) return named_type(style);
    expected("a type");
    return error_type(gap_after_previous());
}

const ast::Type* Parser::view_type(PathStyle style) {
    const Span start = token_.span;
    eat_leading(And);
    eat(Lifetime);
    auto* node = make<ast::ViewType>();
    node->is_mutable = eat(Mut);
    node->target = type(style);
    return done(node, start);
}

const ast::Type* Parser::tuple_type() {
    const Span start = token_.span;
    SmallVector<const ast::Type*, 4> elements;
    Group group = open_group();
    while (next_element(group)) elements.push_back(type());
    if (!group.is_intact) return error_type(since(start));
    if (elements.size() == 1 && !group.has_comma) return elements[0];
    auto* node = make<ast::TupleType>();
    node->elements = keep(elements);
    return done(node, start);
}

const ast::Type* Parser::array_type() {
    const Span start = bump();
    const ast::Type* element = type();
    if (at(Comma)) {
        report(kUnexpectedToken, token_.span, "expected `;`, found `,`")
            .suggest("an array is `[T; N]`", token_.span, ";");
        token_.kind = Semicolon;
    }
    const ast::Expr* length = eat(Semicolon) ? expr() : nullptr;
    if (!close_group(CloseBracket)) return error_type(since(start));
    if (length == nullptr) {
        auto* node = make<ast::SliceType>();
        node->element = element;
        return done(node, start);
    }
    auto* node = make<ast::ArrayType>();
    node->element = element;
    node->length = length;
    return done(node, start);
}

const ast::Type* Parser::named_type(PathStyle style) {
    if (at(Ident) && !may_extend_name(peek(1).kind)) return lone_name<ast::PathType>();
    const Span start = token_.span;
    const ast::Path name = path(style);
    if (!name.segments.back().ident.name) return error_type(name.span);
    if (!at_macro_arguments()) return path_type(name);
    auto* node = make<ast::MacroType>();
    macro_call(node->call, name, start);
    return done(node, start);
}

const ast::Type* Parser::left_out_type() {
    const Span start = token_.span;
    if (eat(Dyn)) {
        left_out(start, "`dyn` trait objects",
                 "take `impl Trait` or a generic parameter; to choose at run time, use an enum");
        bounds();
    } else if (eat(Star)) {
        left_out(start, "raw pointers", "use a view, `&T` or `&mut T`, or `Ptr<T>` for a buffer's address");
        if (!eat(Const)) eat(Mut);
        type();
    } else if (next_is(OpenParen)) {
        left_out(bump(), "function pointers", "take `impl Fn(...) -> ...`, which accepts functions and closures");
        skip_tree();
        if (eat(Arrow)) type();
    } else {
        expected("a type");
    }
    return error_type(since(start));
}

}  // namespace umber::syntax
