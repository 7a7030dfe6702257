// The parser's private interface. Its parts are in parser.cpp and the parse_*.cpp files.
//
// Recovery rests on three rules. Delimiters balance, so a mistake never escapes its group. After a token that makes no
// sense the parser is silent until the next statement, item or list element. And whatever it had to guess at or skip
// becomes an `Error` node, so that later stages are silent too.
#pragma once

#include <algorithm>
#include <vector>

#include "frontend/syntax/codes.h"
#include "frontend/syntax/limits.h"
#include "frontend/syntax/parse.h"
#include "ir/support/small_vector.h"

namespace umber::syntax {

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

enum class Precedence : uint8_t {
    None,
    Assign,
    Range,
    Or,
    And,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast
};

/// What an expression may hold outside any brackets of its own.
struct ExprRules {
    bool allows_struct = true;
    bool allows_let = false;

    ExprRules without_let() const { return {allows_struct, false}; }
};

/// In an expression, generic arguments need `::<`. After `as`, a `<` may be a comparison.
enum class PathStyle : uint8_t { Expr, Type, Cast };

/// `Unknown` is the output of a macro.
enum class ItemPlace : uint8_t { Module, Trait, Impl, Unknown };

bool can_start_expr(TokenKind kind);
bool can_start_type(TokenKind kind);
bool can_start_pattern(TokenKind kind);
bool can_start_path(TokenKind kind);
bool is_scalar_name(std::string_view name);
bool is_block_like(const ast::Expr& expr);

class Parser {
public:
    using StmtList = SmallVector<const ast::Stmt*>;

    /// `file` is null unless the tokens come straight from one. `end` is where to point if they end too soon.
    Parser(Context& context, List<Token> tokens, Span end, const SourceFile* file = nullptr);

    ast::Expr* expr(ExprRules rules = {}) { return binary(Precedence::Assign, rules); }
    ast::Expr* attributed_expr();
    ast::BlockExpr* block(ast::Attributes* inner_attributes = nullptr);
    const ast::Type* type(PathStyle style = PathStyle::Type);
    ast::Path path(PathStyle style);
    const ast::Pattern* pattern();
    const ast::Pattern* pattern_without_alternatives();
    List<const ast::Stmt*> statements();
    /// A macro's `stmt` fragment has no semicolon.
    void statement(StmtList& out, bool takes_semicolon = true);
    List<const ast::Item*> items(ItemPlace place, ast::Attributes* inner_attributes);
    const ast::Item* item(ItemPlace place, ast::Attributes outer = {});
    List<const ast::Expr*> remaining_arguments();
    ast::Attribute attribute_contents();
    ast::Visibility visibility();

    bool eat(TokenKind kind) {
        if (!at(kind)) return false;
        bump();
        return true;
    }
    /// Reports any tokens that are left after `what`.
    void expect_end(std::string_view what);
    /// Must follow the last use, if the tree is kept.
    void finish();

    size_t position() const { return position_; }
    /// What is left of the token at `position()`: `>` if parsing stopped in the middle of `>>`.
    const Token& current() const { return token_; }

private:
    /// How many tokens ahead the parser looks to guess what a mistake was meant to be.
    static constexpr size_t kFarthest = 256;
    /// Leaves room for the few nodes that stand in for what is too deep.
    static constexpr uint32_t kDeepestLevel = kMaxTreeDepth - 8;

    /// One level of the tree, for as long as it lives.
    class Level {
    public:
        explicit Level(Parser& parser) : parser_(parser) {
            parser.deepest_ = std::max(parser.deepest_, ++parser.depth_);
        }
        Level(const Level&) = delete;
        ~Level() { --parser_.depth_; }

        /// If so, the rest of the statement has been reported and skipped.
        bool is_too_deep() { return parser_.depth_ >= kDeepestLevel && parser_.give_up_on_depth(); }

    private:
        Parser& parser_;
    };

    /// Measures a tree that grows at its root, such as `a + b + c` or `a.b().c()`.
    class Chain {
    public:
        explicit Chain(Parser& parser)
            : start(parser.token_.span),
              first_position(parser.position_),
              parser_(parser),
              outer_deepest_(std::exchange(parser.deepest_, parser.depth_)),
              first_call_(parser.calls_.size()) {}
        Chain(const Chain&) = delete;
        ~Chain() {
            parser_.deepest_ = std::max(parser_.deepest_, outer_deepest_);
            for (size_t i = first_call_; links_ != 0 && i < parser_.calls_.size(); ++i) {
                parser_.calls_[i].call->depth += links_;
            }
        }

        /// Makes room for a new root. False if the tree is now too deep, and then the caller must drop it.
        bool grow() {
            ++links_;
            if (++parser_.deepest_ < kDeepestLevel) return true;
            parser_.deepest_ = parser_.depth_;
            return !parser_.give_up_on_depth();
        }

        Span start;
        size_t first_position;

    private:
        Parser& parser_;
        uint32_t outer_deepest_;
        size_t first_call_;
        uint32_t links_ = 0;
    };

    /// A list between delimiters, as `next_element` walks it.
    struct Group {
        TokenKind closer;
        bool guesses_commas = true;  ///< Two elements side by side lack a comma, rather than an operator.
        bool needs_comma = false;
        bool has_comma = false;
        bool is_intact = true;        ///< Nothing was skipped, and the closer is where the user put it.
        size_t element_position = 0;  ///< Just after the first token of the last element; 0 before any.
    };

    // Tokens (parser.cpp)
    bool at(TokenKind kind) const { return token_.kind == kind; }
    bool at_group_end() const { return is_close(token_.kind); }
    const Token& peek(size_t ahead) const {
        return position_ + ahead < tokens_.size() ? tokens_[position_ + ahead] : end_;
    }
    bool next_is(TokenKind kind, size_t ahead = 1) const { return peek(ahead).kind == kind; }
    /// How far ahead the sibling of the token `ahead` is.
    size_t after_tree(size_t ahead, size_t limit = SIZE_MAX) const;
    bool is_word(const Token& token, std::string_view word) const {
        return token.kind == TokenKind::Ident && name_of(token) == word;
    }
    std::string_view name_of(const Token& token) const { return context_.symbols.text(token.symbol); }
    Span bump() {
        previous_ = token_;
        token_ = peek(1);
        position_ += position_ < tokens_.size() ? 1 : 0;
        return previous_.span;
    }
    /// Also takes `kind` from the front of a longer token: `>` from `>>=`.
    bool eat_leading(TokenKind kind);
    bool expect(TokenKind kind);
    ast::Ident ident(std::string_view what = "a name") {
        return at(TokenKind::Ident) ? take_ident() : missing_ident(what);
    }
    ast::Ident take_ident() { return {token_.symbol, bump()}; }
    ast::Ident missing_ident(std::string_view what);
    bool take_keyword_as_name();
    bool is_used_as_name(TokenKind keyword) const {
        return (keywords_as_names_ >> static_cast<uint32_t>(keyword) & 1) != 0;
    }
    Group open_group() {
        bump();
        return {closer_of(previous_.kind)};
    }
    /// Passes a comma, or the closer at the end.
    bool next_element(Group& group);
    void recover_in_list(Group& group);
    /// Passes the closer. False if the group was not intact.
    bool close_group(TokenKind closer);
    void macro_call(ast::MacroCall& call, const ast::Path& path, Span start);
    bool at_macro_arguments() const { return at(TokenKind::Not) && is_delimiter_open(peek(1).kind); }
    std::span<Token> group_tokens();

    // Spans and nodes
    Span since(Span start) const {
        const Span last = previous_.span;
        if (file_ != nullptr) return {start.begin, std::max(start.begin, last.end)};
        return context_.sources.join(start, last);
    }
    Span gap_after_previous() const;
    std::string_view text(Span span) const;
    template <class T>
    T* make() {
        return context_.arena.make<T>();
    }
    template <class T>
    T* done(T* node, Span start) {
        node->span = since(start);
        return node;
    }
    /// A node with nothing but a kind, such as `Error`.
    template <class Family>
    Family* leaf(typename Family::Kind kind, Span span) {
        Family* node = make<Family>();
        node->kind = kind;
        node->span = span;
        return node;
    }
    ast::Expr* error_expr(Span span) { return leaf<ast::Expr>(ast::ExprKind::Error, span); }
    ast::Type* error_type(Span span) { return leaf<ast::Type>(ast::TypeKind::Error, span); }
    ast::Pattern* error_pattern(Span span) { return leaf<ast::Pattern>(ast::PatternKind::Error, span); }
    ast::Item* error_item(ast::Ident name);
    template <class Container>
    auto keep(const Container& items) {
        return context_.arena.copy(items);
    }
    ast::Path simple_path(ast::Ident name);
    /// The commonest type and expression, a name on its own, skips the general parsing of paths.
    template <class Node>
    Node* lone_name() {
        Node* node = make<Node>();
        const std::span<ast::PathSegment> segments = context_.arena.make_array<ast::PathSegment>(1);
        segments[0].ident.name = token_.symbol;
        node->path.segments = segments;
        node->span = node->path.span = segments[0].ident.span = bump();
        return node;
    }
    ast::Expr* path_expr(const ast::Path& path);
    ast::Type* path_type(const ast::Path& path);
    ast::Pattern* binding(ast::Ident name, bool is_mutable);
    ast::ExprStmt* expr_statement(const ast::Expr* value, bool has_semicolon);
    ast::BlockExpr* block_of(const ast::Expr* value);

    // Mistakes (parser.cpp)
    /// For a mistake after which the parser knows where it is.
    Diagnostic& report(DiagnosticCode code, Span span, std::string message);
    /// For one after which it does not.
    Diagnostic& expected(std::string_view what);
    void missing_separator(TokenKind separator);
    void left_out(Span span, std::string_view thing, std::string alternative);
    bool is_silenced() const;
    /// Marks the start of a statement, item or element.
    void synchronize() {
        sync_position_ = position_;
        if (is_recovering_) try_to_resume();
    }
    void try_to_resume();
    void skip_tree();
    void skip_to_group_end();
    void skip_statement();
    bool give_up_on_depth();

    // Literals (parse_literal.cpp)
    ast::Expr* literal();
    ast::Expr* integer_literal(std::string_view spelled, Span span);
    ast::Expr* float_literal(std::string_view spelled, Span span);
    ast::Expr* string_literal(std::string_view spelled, Span span);
    ast::Expr* byte_literal(std::string_view spelled, Span span);
    ast::Expr* bad_literal(Span span, std::string message, std::string help);
    bool unescape(std::string_view body, Span span, std::string& value);

    // Operators (parse_expr.cpp)
    ast::Expr* binary(Precedence lowest, ExprRules rules);
    bool at_lone_operand() const;
    ast::Expr* lone_operand();
    ast::Expr* operators_after(ast::Expr* left, Chain& chain, Precedence lowest, ExprRules rules);
    Precedence precedence_here();
    ast::Expr* apply_operator(ast::Expr* left, Span start, ExprRules rules);
    bool range_operator();
    ast::Expr* range(const ast::Expr* low, Span start, ExprRules rules);
    ast::Expr* unary(ExprRules rules);
    ast::Expr* prefix_operator(ast::UnaryOp op, ExprRules rules);

    // Operands (parse_operand.cpp)
    ast::Expr* suffixes_after(ast::Expr* operand, Chain& chain);
    ast::Expr* member(const ast::Expr* base, Span start);
    bool arguments(List<const ast::Expr*>& out);
    ast::Expr* primary(ExprRules rules);
    ast::Expr* missing_expr();
    ast::Expr* expr_fragment();
    ast::Expr* path_or_struct(ExprRules rules);
    ast::Expr* struct_literal(const ast::Path& path, Span start);
    ast::Ident field_name();
    ast::Expr* parenthesized();
    ast::Expr* array();
    ast::Expr* closure(ExprRules rules);

    // Control flow (parse_control.cpp)
    bool at_block() const { return at(TokenKind::OpenBrace) || at(TokenKind::BlockFragment); }
    bool at_block_like() const;
    ast::Expr* block_like();
    ast::Expr* labelled(ast::Ident label);
    ast::Expr* condition() { return expr({.allows_struct = false, .allows_let = true}); }
    ast::Expr* let_condition(ExprRules rules);
    bool skip_to_block();
    const ast::Expr* body_after(const ast::Expr*& head);
    ast::Expr* if_expr();
    ast::Expr* for_expr(ast::Ident label);
    ast::Expr* match_expr();
    ast::MatchArm match_arm(Group& group);
    ast::Expr* jump(ExprRules rules);

    // Statements (parse_stmt.cpp)
    ast::Expr* statement_expr(bool& is_complete);
    ast::Stmt* let_statement(bool takes_semicolon);
    ast::Stmt* shared_statement(bool takes_semicolon);
    ast::Stmt* expression_statement(bool takes_semicolon);
    void statement_fragment(StmtList& out, ast::Attributes outer, bool takes_semicolon);
    /// Passes the `;`. False if something had to be skipped to get there.
    bool end_statement();
    ast::Attributes attributes() { return at(TokenKind::Pound) ? attribute_list(false) : ast::Attributes(); }
    ast::Attributes attribute_list(bool are_inner);
    void add_inner_attributes(ast::Attributes* target);
    ast::Attributes concatenate(ast::Attributes first, ast::Attributes second);

    // Types (parse_type.cpp)
    const ast::Type* view_type(PathStyle style);
    const ast::Type* tuple_type();
    const ast::Type* array_type();
    const ast::Type* named_type(PathStyle style);
    const ast::Type* left_out_type();

    // Paths and generics (parse_path.cpp)
    bool path_head(ast::Path& path, SmallVector<ast::PathSegment, 4>& segments);
    ast::PathSegment path_segment(PathStyle style);
    size_t after_angle_brackets() const;
    bool lacks_turbofish();
    List<ast::GenericArg> generic_arguments();
    ast::GenericArg generic_argument();
    bool at_constant_argument() const;
    List<ast::GenericArg> call_signature();
    List<ast::Path> bounds();
    void skip_lifetime_binder();
    List<ast::GenericParam> generic_params();
    List<ast::WherePredicate> where_clause();
    bool next_in_angle_brackets(bool& is_first);

    // Patterns (parse_pattern.cpp)
    const ast::Pattern* binding_pattern();
    const ast::Pattern* path_pattern();
    const ast::Pattern* struct_pattern(const ast::Path& path, Span start);
    const ast::Pattern* tuple_pattern();
    const ast::Pattern* range_pattern(const ast::Expr* low, Span start);
    const ast::Expr* pattern_value();
    List<const ast::Pattern*> pattern_list(Group& group);
    bool at_range_operator() const;

    // Items (parse_item.cpp)
    bool at_item() const;
    ast::Item* bare_item(ItemPlace place);
    ast::Item* named_item(ItemPlace place);
    ast::Item* left_out_item(ItemPlace place);
    ast::Item* skip_item(ast::Ident name);
    ast::Item* module();
    ast::Item* use();
    void use_tree(SmallVector<ast::Ident>& prefix, std::vector<ast::Import>& imports);
    ast::Item* export_item();
    ast::Item* macro_rules();
    ast::Item* macro_item();

    // Constants, types, traits and impls (parse_definition.cpp)
    ast::Item* constant(ItemPlace place);
    ast::Item* structure();
    ast::Fields fields();
    ast::Item* enumeration();
    ast::Item* alias(ItemPlace place);
    ast::Item* trait();
    ast::Item* impl();
    List<const ast::Item*> item_body(ItemPlace place, ast::Item& owner);

    // Functions (parse_function.cpp)
    ast::Item* function();
    void function_body(ast::FunctionItem& function);
    bool at_self_param() const;
    ast::Param self_param();
    ast::Param param();

    // The declarations of GLSL, HLSL and C (parse_foreign.cpp)
    struct Declaration;
    bool at_foreign_declaration() const;
    size_t count_foreign_qualifiers() const;
    Declaration foreign_declaration();
    Declaration foreign_declarator(Declaration base);
    const ast::Expr* foreign_initializer();
    bool foreign_statement(StmtList& out);
    void foreign_variables(StmtList& out);
    ast::Item* foreign_item();
    ast::Item* foreign_global();
    ast::Item* foreign_constant(Span start);
    ast::Item* foreign_function();
    ast::Param foreign_param(std::string* spelling);
    void foreign_fields(SmallVector<ast::FieldDecl, 4>& out, Group& group);
    bool at_foreign_cast() const;
    ast::Expr* foreign_cast(ExprRules rules);

    // Their control flow (parse_foreign_control.cpp)
    bool at_foreign_for() const;
    ast::Expr* foreign_for(ast::Ident label);
    ast::Expr* foreign_switch();
    ast::MatchArm foreign_case();
    bool at_ternary() const;
    ast::Expr* ternary(const ast::Expr* condition, Span start, ExprRules rules);
    bool at_doubled(TokenKind kind) const { return at(kind) && next_is(kind) && token_.span.end == peek(1).span.begin; }
    ast::Expr* increment(const ast::Expr* target, bool is_up, Span start, size_t first_position);

    struct PendingCall {
        ast::MacroCall* call;
        std::span<Token> tokens;
    };

    Context& context_;
    List<Token> tokens_;
    const SourceFile* file_;
    size_t position_ = 0;
    Token token_;
    Token previous_;
    Token end_;

    uint32_t depth_ = 0;
    uint32_t deepest_ = 0;  ///< The greatest depth within the innermost chain.
    std::vector<PendingCall> calls_;
    uint32_t outward_items_ = 0;  ///< Counts the items that can matter outside a body that holds them.

    bool is_recovering_ = false;
    bool has_reported_depth_ = false;
    size_t error_position_ = SIZE_MAX;
    size_t sync_position_ = 0;
    size_t statement_position_ = SIZE_MAX;
    uint64_t keywords_as_names_ = 0;  ///< A bit for each keyword that has been reported as a name.
    Diagnostic silenced_;
};

}  // namespace umber::syntax
