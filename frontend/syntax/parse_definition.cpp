// The items that define constants, types, traits and impls.
#include "frontend/syntax/parser.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

bool needs_definition(ItemPlace place) { return place == ItemPlace::Module || place == ItemPlace::Impl; }

}  // namespace

ast::Item* Parser::constant(ItemPlace place) {
    const Span start = bump();
    if (!next_is(Colon) && at_foreign_declaration()) return foreign_constant(start);
    auto* node = make<ast::ConstItem>();
    if (at(Underscore)) {
        node->name.span = bump();
    } else {
        node->name = ident("the constant's name");
        if (!node->name.name) return skip_item(node->name);
    }
    if (!eat(Colon)) expected("`:` and the constant's type");
    node->type = previous_.kind == Colon ? type() : error_type(node->name.span);
    if (eat(Equal)) {
        node->value = expr();
    } else if (needs_definition(place)) {
        expected("`=` and the constant's value");
        node->value = error_expr(gap_after_previous());
    }
    if (!end_statement()) node->value = error_expr(previous_.span);
    return node;
}

ast::Item* Parser::structure() {
    bump();
    auto* node = make<ast::StructItem>();
    node->name = ident("the struct's name");
    node->generics.params = generic_params();
    node->generics.predicates = where_clause();
    if (!at(OpenBrace) && !at(OpenParen) && !at(Semicolon)) {
        expected("`{`, `(` or `;`");
        return skip_item(node->name);
    }
    const uint32_t errors_before = context_.diagnostics.error_count();
    node->fields = fields();
    if (node->fields.style == ast::Fields::Style::Named) {
        // C's `;` belongs to the same mistake as C's fields.
        if (context_.diagnostics.error_count() != errors_before) eat(Semicolon);
        return node;
    }
    if (at(Where)) node->generics.predicates = where_clause();
    end_statement();
    return node;
}

ast::Fields Parser::fields() {
    if (!at(OpenBrace) && !at(OpenParen)) return {};
    const bool are_named = at(OpenBrace);
    SmallVector<ast::FieldDecl, 4> list;
    Group group = open_group();
    while (next_element(group)) {
        ast::FieldDecl field{.attributes = attributes(), .visibility = visibility()};
        if (are_named && !next_is(Colon) && at_foreign_declaration()) {
            foreign_fields(list, group);
            continue;
        }
        if (are_named) field.name = ident("the name of a field");
        field.type = !are_named || expect(Colon) ? type() : error_type(field.name.span);
        if (are_named && !field.name.name) {
            group.is_intact = false;
        } else {
            list.push_back(field);
        }
    }
    return {are_named ? ast::Fields::Style::Named : ast::Fields::Style::Tuple, keep(list), !group.is_intact};
}

ast::Item* Parser::enumeration() {
    bump();
    auto* node = make<ast::EnumItem>();
    node->name = ident("the enum's name");
    node->generics.params = generic_params();
    node->generics.predicates = where_clause();
    if (!at(OpenBrace)) {
        expected("`{`");
        return skip_item(node->name);
    }
    SmallVector<ast::VariantDecl, 4> variants;
    Group group = open_group();
    while (next_element(group)) {
        ast::VariantDecl variant{.attributes = attributes(), .name = ident("a variant"), .fields = fields()};
        if (eat(Equal)) variant.discriminant = expr();
        if (variant.name.name) variants.push_back(variant);
    }
    node->variants = keep(variants);
    return node;
}

ast::Item* Parser::alias(ItemPlace place) {
    bump();
    auto* node = make<ast::AliasItem>();
    node->name = ident("the type's name");
    node->generics.params = generic_params();
    if (eat(Colon)) node->bounds = bounds();
    node->generics.predicates = where_clause();
    if (eat(Equal)) {
        node->type = type();
    } else if (needs_definition(place)) {
        expected("`=` and a type");
        node->type = error_type(gap_after_previous());
    }
    if (at(Where)) node->generics.predicates = where_clause();
    if (!end_statement()) node->type = error_type(previous_.span);
    return node;
}

List<const ast::Item*> Parser::item_body(ItemPlace place, ast::Item& owner) {
    if (!skip_to_block()) {
        expected("`{`");
        skip_item({});
        return {};
    }
    bump();
    const List<const ast::Item*> list = items(place, &owner.attributes);
    close_group(CloseBrace);
    return list;
}

ast::Item* Parser::trait() {
    bump();
    auto* node = make<ast::TraitItem>();
    node->name = ident("the trait's name");
    node->generics.params = generic_params();
    if (eat(Colon)) node->supertraits = bounds();
    node->generics.predicates = where_clause();
    node->items = item_body(ItemPlace::Trait, *node);
    return node;
}

ast::Item* Parser::impl() {
    bump();
    auto* node = make<ast::ImplItem>();
    node->generics.params = generic_params();
    node->self_type = type();
    bool is_usable = true;
    if (eat(For)) {
        const auto* named = node->self_type->try_as<ast::PathType>();
        is_usable = named != nullptr;
        if (is_usable) {
            node->trait = &named->path;
        } else {
            report(kUnexpectedToken, node->self_type->span, "expected a trait before `for`, found a type");
        }
        node->self_type = type();
    }
    node->generics.predicates = where_clause();
    node->items = item_body(ItemPlace::Impl, *node);
    return is_usable ? node : error_item({});
}

}  // namespace umber::syntax
