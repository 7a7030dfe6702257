// Operators, calls and literals.
#include "ir/support/ascii.h"
#include "tools/fmt/read/reader.h"

namespace umber::fmt {

using enum TokenKind;

namespace {

bool ends_with_dot(const Node& node) { return node.source.ends_with('.'); }

}  // namespace

Node* Reader::expression(const ast::Expr& expr) {
    const auto read = [&] {
        const size_t first = at_;
        ++depth_;
        Node* node = finish(bare_expression(expr), first);
        --depth_;
        survey_.expressions.push_back({expr.kind, first, at_});
        return node;
    };
    return expr.attributes.empty() ? read() : attributed(read);
}

Node* Reader::bare_expression(const ast::Expr& expr) {
    using K = ast::ExprKind;
    switch (expr.kind) {
        case K::Error: break;
        case K::Underscore: return make(Kind::Word, std::string(take()));
        case K::Integer:
        case K::Float:
        case K::Bool:
        case K::String: return make(Kind::Literal, take_until(expr.span.end));
        case K::Path: {
            const bool is_lone = pieces_[at_ + (at(Dollar) ? 1 : 0)].span.end == expr.span.end;
            return is_lone ? make(Kind::Name, take_name()) : phrase_until(expr.span);
        }
        case K::Paren: {
            Node* node = prefixed(Kind::Paren, std::string(take()), expr.as<ast::ParenExpr>().inner);
            node->parts.push_back(make(Kind::Word, std::string(take(CloseParen))));
            return node;
        }
        case K::Unary: {
            // `--x` looks like C's decrement, which the parser reports.
            const char* space = at(Minus) && peek(1) == Minus ? " " : "";
            return prefixed(Kind::Prefix, format("{}{}", take(), space), expr.as<ast::UnaryExpr>().operand);
        }
        case K::Borrow:
            take(And);
            return prefixed(Kind::Prefix, eat(Mut) ? "&mut " : "&", expr.as<ast::BorrowExpr>().operand);
        case K::Binary: return binary(expr.as<ast::BinaryExpr>());
        case K::Assign: {
            const auto& assign = expr.as<ast::AssignExpr>();
            Node* target = expression(*assign.target);
            return infix(Kind::Assign, target, " " + take_until(assign.op_span.end), *assign.value);
        }
        case K::Cast: {
            Node* node = make(Kind::Cast, " as ");
            node->head = expression(*expr.as<ast::CastExpr>().operand);
            take(As);
            node->value = phrase_until(expr.span);
            return node;
        }
        case K::Range: return range(expr.as<ast::RangeExpr>());
        case K::Call: {
            const auto& call = expr.as<ast::CallExpr>();
            return make(Kind::Call, {}, {expression(*call.callee), arguments(ListKind::Arguments, call.arguments)});
        }
        case K::MethodCall: return chain(*expr.as<ast::MethodCallExpr>().receiver, expr);
        case K::Field: return chain(*expr.as<ast::FieldExpr>().base, expr);
        case K::Try: return chain(*expr.as<ast::TryExpr>().operand, expr);
        case K::Index: {
            Node* base = expression(*expr.as<ast::IndexExpr>().base);
            take(OpenBracket);
            Node* node = infix(Kind::Index, base, {}, *expr.as<ast::IndexExpr>().index);
            take(CloseBracket);
            return node;
        }
        case K::Tuple:
            return make(Kind::Tuple, {}, {arguments(ListKind::Arguments, expr.as<ast::TupleExpr>().elements, true)});
        case K::Array:
            return make(Kind::Tuple, {}, {arguments(ListKind::Elements, expr.as<ast::ArrayExpr>().elements)});
        case K::Repeat: {
            take(OpenBracket);
            Node* element = expression(*expr.as<ast::RepeatExpr>().element);
            take(Semicolon);
            Node* node = infix(Kind::Repeat, element, {}, *expr.as<ast::RepeatExpr>().length);
            take(CloseBracket);
            return node;
        }
        case K::Struct: return struct_literal(expr.as<ast::StructExpr>());
        case K::Block: return block(expr.as<ast::BlockExpr>());
        case K::If: return if_chain(expr.as<ast::IfExpr>());
        case K::Let: {
            Node* pattern = make(Kind::Phrase, {}, {make(Kind::Word, format("{} ", take(Let))), phrase({Equal})});
            take(Equal);
            return infix(Kind::Assign, pattern, " =", *expr.as<ast::LetExpr>().value);
        }
        case K::Match: return match(expr.as<ast::MatchExpr>());
        case K::Loop: return branch(label(), nullptr, *expr.as<ast::LoopExpr>().body);
        case K::While: return branch(label(), expr.as<ast::WhileExpr>().condition, *expr.as<ast::WhileExpr>().body);
        case K::For: return for_loop(expr.as<ast::ForExpr>());
        case K::Break:
        case K::Continue:
        case K::Return: {
            const ast::Expr* value = nullptr;
            if (expr.kind == K::Break) value = expr.as<ast::BreakExpr>().value;
            if (expr.kind == K::Return) value = expr.as<ast::ReturnExpr>().value;
            std::string keywords(take());
            if (at(Lifetime) && peek(1) != Colon && offset() < expr.span.end) keywords += format(" {}", take());
            return prefixed(Kind::Jump, value != nullptr ? keywords + " " : keywords, value);
        }
        case K::Closure: return closure(expr.as<ast::ClosureExpr>());
        case K::Macro: {
            const size_t first = at_;
            return macro_call(phrase({Not}), first);
        }
    }
    throw InternalError("the formatter met an expression with errors");
}

Node* Reader::prefixed(Kind kind, std::string prefix, const ast::Expr* operand) {
    if (prefix.ends_with('.') && spelled().starts_with('.')) prefix += ' ';
    Node* node = make(kind, {}, {make(Kind::Word, std::move(prefix))});
    if (operand != nullptr) node->parts.push_back(node->value = expression(*operand));
    return node;
}

/// The operator has been taken.
Node* Reader::infix(Kind kind, Node* head, std::string text, const ast::Expr& value) {
    Node* node = make(kind, std::move(text));
    node->head = head;
    Gap gap;
    if (kind == Kind::Assign) claim(gap);
    node->value = expression(value);
    place(std::move(gap), nullptr, node->value, *node);
    return node;
}

Node* Reader::binary(const ast::BinaryExpr& expr) {
    Node* node = expression(*expr.left);
    Gap gap;
    claim(gap);
    const std::string spelling = take_until(expr.op_span.end);
    claim(gap);
    if (node->kind != Kind::Binary || node->text != spelling) node = make(Kind::Binary, spelling, {node});
    // Only a comment that ends its line has a place between operands.
    node->is_verbatim |= gap.breaks == 0 && !gap.comments.empty();
    append(*node, expression(*expr.right), std::move(gap));
    return node;
}

Node* Reader::range(const ast::RangeExpr& expr) {
    Node* low = expr.low != nullptr ? expression(*expr.low) : nullptr;
    std::string dots(take());
    if (low != nullptr && ends_with_dot(*low)) dots.insert(0, " ");
    if (expr.high != nullptr && spelled().starts_with('.')) dots += ' ';
    if (low == nullptr) return prefixed(Kind::Phrase, dots, expr.high);
    if (expr.high == nullptr) return make(Kind::Phrase, {}, {low, make(Kind::Word, dots)});
    return infix(Kind::Range, low, dots, *expr.high);
}

Node* Reader::chain(const ast::Expr& base, const ast::Expr& whole) {
    Node* node = expression(base);
    if (node->kind != Kind::Chain) {
        Node* root = make(Kind::Link);
        root->value = node;
        node = make(Kind::Chain, {}, {root});
    }
    if (whole.kind == ast::ExprKind::Try) {
        node->parts.back()->text += take(Question);
        return node;
    }
    Gap gap;
    claim(gap);
    node->is_verbatim |= gap.breaks == 0 && !gap.comments.empty();
    append(*node, link(whole, *node->parts.back()), std::move(gap));
    return node;
}

Node* Reader::link(const ast::Expr& expr, const Node& previous) {
    const Node& before = *previous.value;
    const auto* call = expr.try_as<ast::MethodCallExpr>();
    // Without a space, `1. .abs()` and `1 .f` would be other tokens.
    const bool follows_number = before.kind == Kind::Literal && is_digit(before.text.front()) && previous.text.empty();
    const bool needs_space = follows_number && (ends_with_dot(before) || call == nullptr);
    take(Dot);
    Node* name = make(Kind::Word, (needs_space ? " ." : ".") + take_name());
    Node* node = make(Kind::Link);
    node->value = make(call != nullptr ? Kind::Call : Kind::Phrase, {}, {name});
    if (at(ColonColon)) node->value->parts.push_back(phrase({OpenParen}, expr.span.end));
    if (call != nullptr) node->value->parts.push_back(arguments(ListKind::Arguments, call->arguments));
    return node;
}

Node* Reader::arguments(ListKind kind, List<const ast::Expr*> values, bool is_tuple) {
    return list(
        kind, [&](size_t index) { return expression(*values[index]); }, is_tuple);
}

Node* Reader::struct_literal(const ast::StructExpr& expr) {
    Node* path = phrase_until(expr.path.span);
    const auto field = [&](size_t index) {
        const size_t first = at_;
        if (index == expr.fields.size()) return finish(prefixed(Kind::Phrase, std::string(take()), expr.base), first);
        Node* name = make(Kind::Name, take_name());
        return finish(eat(Colon) ? infix(Kind::Field, name, {}, *expr.fields[index].value) : name, first);
    };
    Node* fields = list(ListKind::Fields, [&](size_t index) { return attributed([&] { return field(index); }); });
    if (expr.has_rest) fields->comma = TrailingComma::Never;
    return make(Kind::Struct, {}, {path, fields});
}

}  // namespace umber::fmt
