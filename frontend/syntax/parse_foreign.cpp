// The declarations and casts of GLSL, HLSL and C. None is valid Rust. Each form gets one error with its Umber spelling,
// and then the tree that was meant.
#include "frontend/syntax/parser.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

/// The Umber name of a built-in type of these languages; empty if `name` is none.
std::string translate_type(std::string_view name) {
    struct Family {
        std::string_view foreign, scalar, prefix;
    };
    constexpr Family kFamilies[] = {{"float", "f32", ""},   {"int", "i32", "i"},  {"uint", "u32", "u"},
                                    {"double", "f64", "d"}, {"half", "f16", "h"}, {"bool", "bool", "b"}};
    if (is_scalar_name(name)) return std::string(name);
    if (name == "unsigned") return "u32";
    for (const auto& [foreign, scalar, prefix] : kFamilies) {
        if (name == foreign) return std::string(scalar);
        const std::string vector = format("{}vec", prefix);
        for (const char size : {'2', '3', '4'}) {
            if (name == vector + size || name == std::string(foreign) + size) return vector + size;
            if (name == format("mat{}", size) || name == format("float{0}x{0}", size)) return format("mat{}", size);
        }
    }
    return {};
}

bool is_capitalized(std::string_view name) { return name[0] >= 'A' && name[0] <= 'Z'; }

}  // namespace

struct Parser::Declaration {
    const ast::Type* type = nullptr;  ///< Null for `void`, and for words such as `var` that are no type.
    std::string type_text;
    ast::Ident name;
    bool is_output = false;
    std::string text;  ///< `name: type`
};

size_t Parser::count_foreign_qualifiers() const {
    size_t count = 0;
    for (; next_is(Ident, count + 1) && next_is(Ident, count + 2) && count < 4; ++count) {
        const Token& token = peek(count);
        const bool is_qualifier =
            token.kind == In || token.kind == Const ||
            is_one_of(name_of(token), {"out", "inout", "inline", "highp", "mediump", "lowp", "precise", "unsigned"});
        if (!is_qualifier) break;
    }
    return count;
}

/// Two names side by side: a type and what it declares.
bool Parser::at_foreign_declaration() const {
    if (!next_is(Ident) || peek(1).starts_line) return false;
    const size_t first = count_foreign_qualifiers();
    if (!next_is(Ident, first)) return false;
    const std::string_view word = name_of(peek(first));
    return !translate_type(word).empty() || word == "void" || is_capitalized(word) || next_is(Equal, first + 2) ||
           (word == "var" && next_is(Colon, first + 2));
}

Parser::Declaration Parser::foreign_declaration() {
    Declaration result;
    bool is_unsigned = false;
    for (size_t count = count_foreign_qualifiers(); count > 0; --count, bump()) {
        result.is_output |= is_one_of(name_of(token_), {"out", "inout"});
        is_unsigned |= is_word(token_, "unsigned");
    }
    const std::string_view word = name_of(token_);
    result.type_text = is_unsigned ? "u32" : translate_type(word);
    if (result.type_text.empty() && is_capitalized(word) && word != "Let") result.type_text = word;
    const Span span = bump();
    if (!result.type_text.empty())
        result.type = path_type(simple_path({context_.symbols.intern(result.type_text), span}));
    return result;
}

/// The name after the type, and C's `[N]` after that.
Parser::Declaration Parser::foreign_declarator(Declaration base) {
    base.name = ident();
    if (at(OpenBracket) && base.type != nullptr) {
        const Span start = bump();
        auto* array = make<ast::ArrayType>();
        array->element = base.type;
        array->length = at_group_end() ? nullptr : expr();
        close_group(CloseBracket);
        const bool is_simple = array->length != nullptr && !at(OpenBracket);
        while (at(OpenBracket)) skip_tree();
        base.type = is_simple ? done(array, start) : error_type(start);
        base.type_text = format("[{}; {}]", base.type_text, is_simple ? text(array->length->span) : "N");
    }
    base.text = context_.symbols.text(base.name.name);
    if (base.type != nullptr) base.text += ": " + base.type_text;
    return base;
}

/// Null without `=`. A list in braces, or GLSL's `float[](...)`, is part of the same mistake.
const ast::Expr* Parser::foreign_initializer() {
    if (!eat(Equal)) return nullptr;
    const bool is_list = at(OpenBrace) || (next_is(OpenBracket) && !translate_type(name_of(token_)).empty());
    if (!is_list) return expr();
    const Span start = token_.span;
    while (!at_group_end() && !at(Semicolon) && !at(Comma)) skip_tree();
    return error_expr(since(start));
}

bool Parser::foreign_statement(StmtList& out) {
    if (!at(Ident) || !(next_is(Ident) || next_is(OpenParen) || next_is(OpenBrace))) return false;
    if (is_word(token_, "switch") && (next_is(OpenParen) || next_is(Ident)) && next_is(OpenBrace, after_tree(1))) {
        out.push_back(expr_statement(foreign_switch(), true));
    } else if (next_is(OpenBrace) && is_word(token_, "do") && next_is(While, after_tree(1))) {
        const Span start = bump();
        report(kForeignSyntax, start, "Umber has no `do ... while`")
            .help("write `loop { ...; if !condition { break; } }`");
        skip_tree();
        bump();
        skip_statement();
        out.push_back(expr_statement(error_expr(since(start)), true));
    } else if (at_foreign_declaration()) {
        foreign_variables(out);
    } else {
        return false;
    }
    return true;
}

void Parser::foreign_variables(StmtList& out) {
    const Span start = token_.span;
    const Declaration base = foreign_declaration();
    bool is_first = true;
    do {
        const Declaration variable = foreign_declarator(base);
        if (std::exchange(is_first, false)) {
            report(kForeignSyntax, since(start),
                   format("a variable is declared with `let`: write `let {}`", variable.text))
                .suggest("use `let mut` if it changes later", since(start), "let " + variable.text);
        }
        auto* node = make<ast::LetStmt>();
        node->pattern = binding(variable.name, true);
        node->type = eat(Colon) ? type() : variable.type;
        node->value = foreign_initializer();
        if (node->value == nullptr) node->value = error_expr(variable.name.span);
        out.push_back(done(node, start));
    } while (eat(Comma));
    end_statement();
}

/// Null if nothing here is recognised.
ast::Item* Parser::foreign_item() {
    const bool is_global =
        at(In) || is_one_of(name_of(token_), {"layout", "uniform", "out", "varying", "attribute", "buffer", "cbuffer",
                                              "shared", "groupshared", "precision", "flat"});
    if (is_global) return foreign_global();
    if (next_is(Ident) && is_one_of(name_of(token_), {"def", "func", "fun", "function", "Fn"})) {
        report(kForeignSyntax, token_.span, "a function is declared with `fn`")
            .suggest("write `fn`", token_.span, "fn");
        return function();
    }
    if (!at_foreign_declaration()) return nullptr;
    const size_t after_name = count_foreign_qualifiers() + 2;
    if (next_is(OpenParen, after_name)) return foreign_function();
    if (next_is(Equal, after_name)) return foreign_constant(token_.span);
    return next_is(OpenBrace, after_name) ? nullptr : foreign_global();
}

ast::Item* Parser::foreign_global() {
    const Span start = token_.span;
    ast::Ident name{{}, start};
    const char* advice =
        "take it as a parameter of the entry point, such as `camera: Uniform<Camera>` or `data: &mut [f32]`";
    for (bool is_named = false; !at_group_end() && !eat(Semicolon); skip_tree()) {
        if (token_.starts_line && previous_.kind == CloseBrace) break;
        const std::string_view word = name_of(token_);
        if (at(In) || word == "attribute")
            advice = "inputs are parameters of the entry point; a workgroup's size is `#[compute(x, y, z)]`";
        if (word == "out" || word == "varying") advice = "outputs are what the entry point returns";
        if (word == "shared" || word == "groupshared") advice = "write `shared name: [f32; 256];` inside the function";
        if (word == "precision") advice = "remove this line: a type such as `f32` or `f16` fixes its precision";
        is_named |= at(Colon) || at(Equal);
        if (at(Ident) && !is_named && !next_is(OpenParen) && translate_type(word).empty())
            name = {token_.symbol, token_.span};
    }
    report(kForeignSyntax, start, "Umber has no global variables or `layout` declarations").help(advice);
    return error_item(name);
}

ast::Item* Parser::foreign_constant(Span start) {
    const Declaration declared = foreign_declarator(foreign_declaration());
    report(kForeignSyntax, since(start), format("a constant's type follows its name: write `const {}`", declared.text))
        .suggest("write it like this", since(start), "const " + declared.text);
    auto* node = make<ast::ConstItem>();
    node->name = declared.name;
    node->type = declared.type;
    node->value = foreign_initializer();
    const bool is_whole = end_statement() && node->type != nullptr && node->value != nullptr;
    return is_whole ? node : error_item(node->name);
}

ast::Item* Parser::foreign_function() {
    const Span start = token_.span;
    const Declaration result = foreign_declaration();
    auto* node = make<ast::FunctionItem>();
    node->result = result.type;
    node->name = take_ident();
    std::string signature = format("fn {}(", name_of(previous_));
    SmallVector<ast::Param, 4> params;
    for (Group group = open_group(); next_element(group);) {
        if (is_word(token_, "void") && next_is(CloseParen) && eat(Ident)) continue;
        if (!params.empty()) signature += ", ";
        const bool is_foreign = next_is(Ident) && next_is(Ident, count_foreign_qualifiers());
        params.push_back(is_foreign ? foreign_param(&signature) : param());
        if (!is_foreign) signature += text(params.back().span);
    }
    node->params = keep(params);
    signature += result.type != nullptr ? ") -> " + result.type_text : ")";
    if (eat(Colon)) eat(Ident);  // HLSL's semantic
    Diagnostic& diagnostic =
        report(kForeignSyntax, since(start), format("a function is declared with `fn`: write `{}`", signature));
    diagnostic.suggest("types follow names, and the result follows `->`", since(start), signature);
    if (context_.symbols.text(node->name.name) == "main") {
        diagnostic.help("mark an entry point with `#[vertex]`, `#[fragment]` or `#[compute(x, y, z)]`");
    }
    if (eat(Semicolon)) return error_item({});  // A prototype: the definition follows.
    function_body(*node);
    return node;
}

/// Adds the Umber form to `spelling`, or without one reports it.
ast::Param Parser::foreign_param(std::string* spelling) {
    const Span start = token_.span;
    const Declaration declared = foreign_declarator(foreign_declaration());
    const std::string_view name = context_.symbols.text(declared.name.name);
    const std::string fixed = declared.is_output ? format("{}: &mut {}", name, declared.type_text) : declared.text;
    if (spelling != nullptr) {
        *spelling += fixed;
        if (eat(Colon)) eat(Ident);  // HLSL's semantic
    } else {
        report(kForeignSyntax, since(start), format("a parameter's type follows its name: write `{}`", fixed))
            .suggest("write it like this", since(start), fixed);
    }
    return {.pattern = binding(declared.name, true),
            .type = declared.type != nullptr ? declared.type : error_type(start),
            .span = since(start)};
}

void Parser::foreign_fields(SmallVector<ast::FieldDecl, 4>& out, Group& group) {
    const Span start = token_.span;
    const Declaration base = foreign_declaration();
    std::string fixed;
    do {
        const Declaration field = foreign_declarator(base);
        out.push_back({.name = field.name, .type = field.type != nullptr ? field.type : error_type(start)});
        fixed += format("{}{},", fixed.empty() ? "" : " ", field.text);
        if (eat(Colon)) eat(Ident);  // HLSL's semantic
    } while (at(Comma) && next_is(Ident) && !next_is(Ident, 2) && !next_is(Colon, 2) && eat(Comma));
    group.needs_comma = !eat(Semicolon) && !eat(Comma);
    report(kForeignSyntax, since(start), format("a field's type follows its name: write `{}`", fixed))
        .suggest("write it like this", since(start), fixed);
}

bool Parser::at_foreign_cast() const {
    return next_is(CloseParen, 2) && next_is(Ident) && (next_is(Ident, 3) || is_literal(peek(3).kind)) &&
           !peek(3).starts_line && !translate_type(name_of(peek(1))).empty();
}

ast::Expr* Parser::foreign_cast(ExprRules rules) {
    const Span start = bump();
    const Declaration target = foreign_declaration();
    bump();
    auto* node = make<ast::CastExpr>();
    node->type = target.type;
    node->operand = unary(rules.without_let());
    report(kForeignSyntax, since(start), format("a cast is written with `as`: `... as {}`", target.type_text))
        .suggest("write it like this", since(start), format("{} as {}", text(node->operand->span), target.type_text));
    return done(node, start);
}

}  // namespace umber::syntax
