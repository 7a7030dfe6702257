// Items and attributes.
#include "tools/fmt/read/reader.h"

namespace umber::fmt {

using enum TokenKind;

namespace {

bool says_skip(const Node& attribute) { return attribute.parts[1]->text == "rustfmt::skip"; }

}  // namespace

void Reader::items(Node& block, List<const ast::Item*> list) {
    Gap gap;
    inner_attributes(block, gap);
    for (const ast::Item* declared : list) {
        Node* node = attributed([&] { return item(*declared); });
        append(block, node, std::exchange(gap, {}));
        claim(gap);
    }
    append(block, nullptr, std::move(gap));
    sort_imports(block);
}

Node* Reader::item(const ast::Item& declared) {
    const size_t first = at_;
    ++depth_;
    Node* node = finish(bare_item(declared), first);
    --depth_;
    return node;
}

Node* Reader::bare_item(const ast::Item& declared) {
    using K = ast::ItemKind;
    switch (declared.kind) {
        case K::Function: return function(declared.as<ast::FunctionItem>());
        case K::Const: return definition(declared.as<ast::ConstItem>().value);
        case K::Struct:
            if (declared.as<ast::StructItem>().fields.style != ast::Fields::Style::Named) break;
            return container(phrase({Where, OpenBrace}), [&] { return phrase_list(ListKind::Members); });
        case K::Enum:
            return container(phrase({Where, OpenBrace}), [&] {
                return list(ListKind::Members, [&](size_t index) {
                    return attributed([&] { return variant(declared.as<ast::EnumItem>().variants[index]); });
                });
            });
        case K::Trait:
            return container(phrase({Where, OpenBrace}),
                             [&] { return item_block(declared.as<ast::TraitItem>().items); });
        case K::Impl: return impl(declared.as<ast::ImplItem>());
        case K::Module:
            if (!declared.as<ast::ModuleItem>().is_inline) break;
            return container(phrase({OpenBrace}), [&] { return item_block(declared.as<ast::ModuleItem>().items); });
        case K::Use: return use_item(declared.as<ast::UseItem>());
        case K::MacroRules: return macro_definition();
        case K::Macro: {
            Node* node = make(Kind::Statement);
            const size_t first = at_;
            node->value = macro_call(phrase({Not}), first);
            if (pieces_[at_ - 1].kind != CloseBrace && at(Semicolon)) node->text = take();
            return node;
        }
        case K::Alias:
        case K::Export:
        case K::Error: break;
    }
    return definition(nullptr);
}

Node* Reader::function(const ast::FunctionItem& declared) {
    Node* node = make(Kind::Function);
    node->head = phrase({OpenParen});
    node->value = phrase_list(ListKind::Parameters);
    if (eat(Arrow)) node->result = phrase({Where, OpenBrace, Semicolon});
    node->clause = where_clause(*node);
    claim_before_brace(*node);
    if (!eat(Semicolon)) node->body = expression(*declared.body);
    return node;
}

Node* Reader::impl(const ast::ImplItem& declared) {
    // The keyword, and the generic parameters if they follow.
    Node* head = phrase({}, pieces_[at_ + (peek(1) == Less ? 1 : 0)].span.end);
    Node* subject = declared.trait != nullptr ? phrase_until(declared.trait->span) : phrase({Where, OpenBrace});
    Node* self_type = eat(For) ? phrase({Where, OpenBrace}) : nullptr;
    Node* node = container(head, [&] { return item_block(declared.items); });
    node->result = subject;
    node->value = self_type;
    return node;
}

/// An item that ends in a semicolon. After its `=` comes `value`, or else a type.
Node* Reader::definition(const ast::Expr* value) {
    Node* node = make(Kind::Statement);
    Node* head = node->value = phrase({Equal, Semicolon});
    if (eat(Equal)) {
        node->value = value != nullptr ? infix(Kind::Assign, head, " =", *value) : make(Kind::Assign, " =");
        node->value->head = head;
        if (value == nullptr) node->value->value = phrase({Semicolon});
    }
    if (at(Semicolon)) node->text = take();
    return node;
}

Node* Reader::container(Node* head, const std::function<Node*()>& body) {
    Node* node = make(Kind::Container);
    node->head = head;
    node->clause = where_clause(*node);
    claim_before_brace(*node);
    node->body = body();
    return node;
}

Node* Reader::item_block(List<const ast::Item*> list) {
    const size_t first = at_;
    Node* node = make(Kind::Block);
    take(OpenBrace);
    items(*node, list);
    take(CloseBrace);
    return finish(node, first);
}

Node* Reader::variant(const ast::VariantDecl& declared) {
    const size_t first = at_;
    Node* node = make(Kind::Phrase, {}, {make(Kind::Word, take_name())});
    if (at(OpenBrace) || at(OpenParen)) {
        node->parts.push_back(phrase_list(at(OpenBrace) ? ListKind::Payload : ListKind::Arguments));
    }
    return finish(eat(Equal) ? infix(Kind::Assign, node, " =", *declared.discriminant) : node, first);
}

Node* Reader::where_clause(Node& owner) {
    if (!eat(Where)) return nullptr;
    Node* node = make(Kind::List);
    elements(*node, {OpenBrace, Semicolon}, [&](size_t) { return phrase({Comma, OpenBrace, Semicolon}); });
    // A semicolon would have to move before the last comments.
    owner.is_verbatim |= node->parts.empty() || (at(Semicolon) && node->holds_comments());
    return node;
}

Node* Reader::attribute() {
    const size_t first = at_;
    take(Pound);
    Node* node = make(Kind::Phrase, {}, {make(Kind::Word, eat(Not) ? "#![" : "#[")});
    const size_t closer = closers_[at_];
    take(OpenBracket);
    Node* name = phrase({OpenParen, Equal});
    node->parts.push_back(name);
    if (at(OpenParen)) {
        const List<const ast::Expr*> values = syntax::parse_arguments(context_, group_contents(), pieces_[at_].span);
        Node* list = arguments(name->text == "derive" ? ListKind::Derive : ListKind::Attribute, values);
        if (list->list == ListKind::Attribute) {
            list->comma = pieces_[at_ - 2].kind == Comma ? TrailingComma::Always : TrailingComma::Never;
        }
        node->parts.push_back(list);
    } else if (eat(Equal)) {
        node->parts.insert(node->parts.end(), {make(Kind::Word, " = "), embedded_expression(closer)});
    }
    node->parts.push_back(make(Kind::Word, std::string(take(CloseBracket))));
    return finish(node, first);
}

/// Those at the start of `block`. Leaves the comments after them in `gap`.
void Reader::inner_attributes(Node& block, Gap& gap) {
    for (claim(gap); at(Pound) && peek(1) == Not; claim(gap)) {
        Node* node = attribute();
        block.is_skipped |= says_skip(*node);
        append(block, node, std::exchange(gap, {}));
    }
}

Node* Reader::attributed(const std::function<Node*()>& read) {
    if (!at(Pound)) return read();
    const size_t first = at_;
    Node* node = make(Kind::Attributed);
    Gap gap;
    for (; at(Pound); claim(gap)) {
        Node* next = attribute();
        node->is_skipped |= says_skip(*next);
        append(*node, next, std::exchange(gap, {}));
    }
    node->value = read();
    place(std::move(gap), node->parts.back(), node->value, *node);
    return finish(node, first);
}

}  // namespace umber::fmt
