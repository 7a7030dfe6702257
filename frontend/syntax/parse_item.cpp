// Lists of items, what kind each is, and the items that only bring names or code into a module.
#include "frontend/syntax/parser.h"
#include "frontend/syntax/symbols.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

bool may_be_associated(ast::ItemKind kind) {
    using Kind = ast::ItemKind;
    return kind == Kind::Function || kind == Kind::Const || kind == Kind::Alias || kind == Kind::Macro ||
           kind == Kind::Error;
}

bool matters_outside_its_block(const ast::Item& item) {
    using Kind = ast::ItemKind;
    return item.kind == Kind::Impl || item.kind == Kind::Module || item.kind == Kind::Export ||
           !item.attributes.empty();
}

}  // namespace

/// Whether an item starts here that cannot be taken for an expression.
bool Parser::at_item() const {
    switch (token_.kind) {
        case Ident:
            if (next_is(Not)) return next_is(Ident, 2) && is_word(token_, "macro_rules");
            if (next_is(PathFragment)) return is_word(token_, "export");
            return next_is(Ident) && (is_word(token_, "export") || (is_word(token_, "union") && !peek(1).starts_line));
        case Const:
        case Unsafe:
        case Async: return !at_block_like();
        case Mod:
        case Type: return next_is(Ident) || !(next_is(OpenParen) || next_is(Equal) || is_used_as_name(token_.kind));
        case Fn:
        case Struct:
        case Enum:
        case Trait:
        case Impl:
        case Use:
        case Pub:
        case Static:
        case Extern:
        case Define:
        case ItemFragment:
        case VisibilityFragment: return true;
        default: return false;
    }
}

List<const ast::Item*> Parser::items(ItemPlace place, ast::Attributes* inner_attributes) {
    add_inner_attributes(inner_attributes);
    SmallVector<const ast::Item*> list;
    while (!at_group_end()) {
        if (at(Semicolon)) {
            report(kUnexpectedToken, token_.span, "expected an item, found `;`").suggest("remove it", token_.span, "");
            while (eat(Semicolon)) continue;
            continue;
        }
        const size_t before = position_;
        synchronize();
        if (depth_ == 0) has_reported_depth_ = false;
        const ast::Item* next = item(place);
        if (position_ == before) skip_tree();
        if ((place == ItemPlace::Trait || place == ItemPlace::Impl) && !may_be_associated(next->kind)) {
            report(kMisplaced, next->name.name ? next->name.span : next->span,
                   format("only functions, constants and types can stand in {}",
                          place == ItemPlace::Trait ? "a trait" : "an `impl`"))
                .help("move this out to the module");
        } else if (next->kind != ast::ItemKind::Error || next->name.name) {
            list.push_back(next);
        }
    }
    return keep(list);
}

const ast::Item* Parser::item(ItemPlace place, ast::Attributes outer) {
    Level level(*this);
    const Span start = outer.empty() ? token_.span : outer.front().span;
    if (level.is_too_deep()) return error_item({{}, start});
    outer = concatenate(outer, attributes());
    statement_position_ = position_;
    if (eat(ItemFragment)) {
        const ast::Item* inner = item(place, outer);
        close_group(CloseFragment);
        return inner;
    }
    const ast::Visibility seen_by = visibility();
    ast::Item* node = bare_item(place);
    const bool needs_name = node->kind != ast::ItemKind::Const && node->kind != ast::ItemKind::Impl &&
                            node->kind != ast::ItemKind::Use && node->kind != ast::ItemKind::Macro;
    if (needs_name && !node->name.name) node = error_item(node->name);
    node->attributes = concatenate(outer, node->attributes);
    node->visibility = seen_by;
    if (matters_outside_its_block(*node)) ++outward_items_;
    return done(node, start);
}

ast::Visibility Parser::visibility() {
    if (at(VisibilityFragment)) {
        // A macro never wraps one fragment in another, so this recurses once.
        bump();
        const ast::Visibility inner = visibility();
        close_group(CloseFragment);
        return inner;
    }
    if (!eat(Pub)) return ast::Visibility::Private;
    if (!at(OpenParen)) return ast::Visibility::Public;
    // In a tuple struct, the parenthesis may start the field's type.
    const Symbol scope = next_is(CloseParen, 2) ? peek(1).symbol : Symbol();
    if (!next_is(In) && scope != sym::kCrate && scope != sym::kSuper && scope != sym::kSelfValue) {
        return ast::Visibility::Public;
    }
    skip_tree();
    if (scope == sym::kSelfValue) return ast::Visibility::Private;
    return scope == sym::kSuper ? ast::Visibility::Super : ast::Visibility::Crate;
}

ast::Item* Parser::bare_item(ItemPlace place) {
    if (at(Const) && (next_is(Fn) || next_is(Unsafe) || next_is(Async) || next_is(Extern))) bump();
    switch (token_.kind) {
        case Fn: return function();
        case Const: return constant(place);
        case Struct: return structure();
        case Enum: return enumeration();
        case Type: return alias(place);
        case Trait: return trait();
        case Impl: return impl();
        case Mod: return module();
        case Use: return use();
        case Define: return error_item(take_ident());
        case Static:
        case Unsafe:
        case Async:
        case Extern: return left_out_item(place);
        case Let:
            report(kMisplaced, bump(), "`let` belongs in a function")
                .help("use `const` for a constant; variables and resources cannot be global");
            eat(Mut);
            return skip_item(at(Ident) ? take_ident() : ast::Ident());
        default: return named_item(place);
    }
}

/// An item that starts with a name rather than a keyword.
ast::Item* Parser::named_item(ItemPlace place) {
    if (at_item() && at(Ident)) {
        if (is_word(token_, "union")) return left_out_item(place);
        return next_is(Not) ? macro_rules() : export_item();
    }
    if (at(Ident) && (next_is(Not) || next_is(ColonColon))) return macro_item();
    if (next_is(Ident) && next_is(Colon, 2) && is_word(token_, "shared")) {
        report(kMisplaced, bump(), "`shared` memory is declared inside a function")
            .help("move it into the entry point, and pass a view of it to other functions");
        return skip_item(take_ident());
    }
    if (ast::Item* foreign = foreign_item()) return foreign;
    if (at(At) && next_is(Ident)) {
        report(kForeignSyntax, token_.span, "an attribute is written `#[...]` in Umber")
            .help(
                "entry points are marked `#[vertex]`, `#[fragment]` or `#[compute(x, y, z)]`, and take their "
                "resources as parameters");
        return skip_item({{}, token_.span});
    }
    expected("an item, such as `fn`, `struct` or `const`");
    return skip_item({{}, token_.span});
}

ast::Item* Parser::left_out_item(ItemPlace place) {
    Level level(*this);
    if (level.is_too_deep()) return error_item({});
    const Span keyword = token_.span;
    if (at(Static)) {
        left_out(keyword, "`static` variables",
                 "use `const` for a constant; pass anything that changes as a parameter");
        if (next_is(Const)) bump();
        if (!next_is(Mut)) return constant(place);
        // As a constant, it would draw an error at each assignment.
        bump();
        bump();
        return skip_item(ident());
    }
    if (at(Ident)) {
        left_out(keyword, "`union`", "use an enum, or `to_bits` and `from_bits` to reinterpret a value");
        return error_item(structure()->name);
    }
    if (eat(Extern)) {
        left_out(keyword, "`extern`", "a shader links to nothing; reach other Umber code with `mod` and `use`");
        eat(String);
        if (!at(Fn)) return skip_item({{}, keyword});
    } else if (eat(Async)) {
        left_out(keyword, "`async`", "a shader runs to its end; use a plain `fn`");
    } else {
        left_out(bump(), "`unsafe`", "remove it: nothing in a shader needs it");
    }
    return bare_item(place);
}

/// Gives up on an item, and passes everything up to the next.
ast::Item* Parser::skip_item(ast::Ident name) {
    is_recovering_ = true;
    while (!at_group_end()) {
        const bool follows_end = previous_.kind == Semicolon || previous_.kind == CloseBrace;
        const bool starts_item = at_item() || at(Pound) || (at(Ident) && next_is(Not) && follows_end && name.name) ||
                                 (follows_end && name.name && token_.starts_line);
        if (position_ != statement_position_ && starts_item &&
            (follows_end || token_.starts_line || previous_.kind == Error))
            break;
        skip_tree();
    }
    return error_item(name);
}

ast::Item* Parser::module() {
    bump();
    auto* node = make<ast::ModuleItem>();
    node->name = ident("the module's name");
    node->is_inline = at(OpenBrace);
    if (node->is_inline) {
        node->items = item_body(ItemPlace::Module, *node);
    } else if (!end_statement()) {
        return error_item(node->name);
    }
    return node;
}

ast::Item* Parser::use() {
    bump();
    SmallVector<ast::Ident> prefix;
    std::vector<ast::Import> imports;
    use_tree(prefix, imports);
    if (!end_statement() && !imports.empty()) imports.pop_back();
    auto* node = make<ast::UseItem>();
    node->imports = keep(imports);
    return node;
}

void Parser::use_tree(SmallVector<ast::Ident>& prefix, std::vector<ast::Import>& imports) {
    Level level(*this);
    if (level.is_too_deep()) return;
    const Span start = token_.span;
    const size_t outer_length = prefix.size();
    eat(ColonColon);
    bool is_leaf = false;
    while (!is_leaf && (at(Ident) || at(PathFragment))) {
        if (at(Ident)) {
            prefix.push_back(take_ident());
            is_leaf = !eat(ColonColon);
        } else {
            for (const ast::PathSegment& segment : path(PathStyle::Expr).segments) prefix.push_back(segment.ident);
            is_leaf = true;
        }
    }
    if (prefix.size() > kMaxNesting) {
        report(kTooDeep, start, format("this path has more than {} segments", kMaxNesting));
        is_recovering_ = true;
    } else if (is_leaf) {
        const size_t length = prefix.size() - (prefix.size() > 1 && prefix.back().name == sym::kSelfValue ? 1 : 0);
        ast::Import import{.path = keep(List<ast::Ident>(prefix.data(), length)), .name = prefix[length - 1]};
        if (eat(As)) import.name = at(Underscore) ? ast::Ident{{}, bump()} : ident();
        import.span = since(start);
        imports.push_back(import);
    } else if (!prefix.empty() && eat(Star)) {
        imports.push_back({.path = keep(prefix), .is_glob = true, .span = since(start)});
    } else if (at(OpenBrace)) {
        for (Group group = open_group(); next_element(group);) use_tree(prefix, imports);
    } else {
        expected(prefix.empty() ? "a path" : "a name, `*` or `{`");
    }
    prefix.resize(outer_length);
}

ast::Item* Parser::export_item() {
    bump();
    auto* node = make<ast::ExportItem>();
    node->path = path(PathStyle::Type);
    if (!eat(As)) expected("`as` and the entry point's name");
    if (previous_.kind == As) node->name = ident("the entry point's name");
    end_statement();
    return node->path.segments.back().ident.name ? node : error_item(node->name);
}

ast::Item* Parser::macro_rules() {
    bump();
    bump();
    auto* node = make<ast::MacroRulesItem>();
    node->name = take_ident();
    if (!is_delimiter_open(token_.kind)) {
        expected("`{`");
        return skip_item(node->name);
    }
    node->tokens = group_tokens();
    if (previous_.kind != CloseBrace) end_statement();
    return node;
}

ast::Item* Parser::macro_item() {
    const Span start = token_.span;
    const ast::Path name = path(PathStyle::Expr);
    if (!at_macro_arguments() || !name.segments.back().ident.name) {
        expected(eat(Not) ? "`(`, `[` or `{`" : "`!`");
        return skip_item({{}, start});
    }
    auto* node = make<ast::MacroItem>();
    macro_call(node->call, name, start);
    if (previous_.kind != CloseBrace) end_statement();
    return node;
}

}  // namespace umber::syntax
