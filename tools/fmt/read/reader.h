// Builds the layout tree of a file that has no syntax errors. Its parts are the other files of this folder.
//
// The reader passes every token in order. The syntax tree tells it what the tokens of items, statements and
// expressions are. That tree drops lifetimes, parentheses and more from types, patterns and generics, so those are read
// as "phrases", from the tokens alone.
//
// Lists and blocks claim the comments between their parts. Any other comment makes the innermost node around it
// verbatim, so none can be lost.
#pragma once

#include <functional>

#include "frontend/syntax/parse.h"
#include "tools/fmt/essence.h"
#include "tools/fmt/layout_tree.h"

namespace umber::fmt {

using syntax::TokenKind;

class Reader {
public:
    /// Without `reads_macros`, the calls and definitions of macros are verbatim.
    Reader(syntax::Context& context, const SourceFile& file, bool reads_macros, LayoutTree& tree, Survey& survey);

    void read(const ast::File& file);

private:
    using Stops = std::initializer_list<TokenKind>;

    /// The comments between two parts of a list.
    struct Gap {
        std::vector<Comment> comments;
        size_t before_separator = 0;  ///< How many of them.
        int breaks = 0;               ///< After the last.
    };

    // Tokens and comments (reader.cpp)
    TokenKind peek(size_t ahead = 0) const { return pieces_[std::min(at_ + ahead, pieces_.size() - 1)].kind; }
    bool at(TokenKind kind) const { return peek() == kind; }
    uint32_t offset() const { return pieces_[at_].span.begin; }
    std::string_view text_between(uint32_t begin, uint32_t end) const;
    std::string_view spelled(size_t ahead = 0) const;
    std::string_view take();
    std::string_view take(TokenKind kind);
    bool eat(TokenKind kind);
    std::string take_until(uint32_t end);
    std::string take_name();
    void take_group();
    /// Takes a token that the printer may leave out.
    void take_optional();
    Node* make(Kind kind, std::string text = {}, std::vector<Node*> parts = {});
    /// Ends a node that started at the piece `first`.
    Node* finish(Node* node, size_t first);
    Node* verbatim(Node* node, size_t first);
    /// Takes the comments before the current token.
    void claim(Gap& gap);
    void claim_before_brace(Node& owner);
    /// Shares `gap` out between its neighbours, either of which may be null. What is left at the end closes `parent`.
    static void place(Gap gap, Node* previous, Node* next, Node& parent);
    static void append(Node& parent, Node* part, Gap gap);
    /// Reads parts between commas up to one of `stops`. True if a comma follows the last.
    bool elements(Node& list, Stops stops, const std::function<Node*(size_t)>& element);
    /// The same with the delimiters. Where `is_tuple`, the comma after a lone element has a meaning.
    Node* list(ListKind kind, const std::function<Node*(size_t)>& element, bool is_tuple = false);

    // Types, patterns and paths (phrases.cpp)
    class PhraseWriter;
    /// Ends at one of `stops`, at the offset `end`, or with its group.
    Node* phrase(Stops stops, uint32_t end = UINT32_MAX);
    Node* phrase_until(Span span) { return phrase({}, span.end); }
    void phrase_part(PhraseWriter& out);
    Node* phrase_list(ListKind kind, bool is_tuple = false);
    Node* bracketed_phrase();
    bool at_angle_brackets() const;
    std::string visibility();

    // Expressions (expressions.cpp)
    Node* expression(const ast::Expr& expr);
    Node* bare_expression(const ast::Expr& expr);
    Node* prefixed(Kind kind, std::string prefix, const ast::Expr* operand);
    Node* infix(Kind kind, Node* head, std::string text, const ast::Expr& value);
    Node* binary(const ast::BinaryExpr& expr);
    Node* range(const ast::RangeExpr& expr);
    Node* chain(const ast::Expr& base, const ast::Expr& whole);
    Node* link(const ast::Expr& expr, const Node& previous);
    Node* arguments(ListKind kind, List<const ast::Expr*> values, bool is_tuple = false);
    Node* struct_literal(const ast::StructExpr& expr);

    // Blocks and control flow (control.cpp)
    Node* block(const ast::BlockExpr& expr);
    void statements(Node& block, List<const ast::Stmt*> list);
    Node* statement(const ast::Stmt& stmt, bool is_last);
    Node* let_statement(const ast::LetStmt& stmt);
    Node* branch(std::string keywords, const ast::Expr* condition, const ast::Expr& body);
    Node* if_chain(const ast::IfExpr& expr);
    Node* for_loop(const ast::ForExpr& expr);
    std::string label();
    Node* match(const ast::MatchExpr& expr);
    Node* closure(const ast::ClosureExpr& expr);
    bool may_gain_braces(const ast::Expr& expr, size_t first) const;
    /// The body of an arm or a closure, without braces that only depend on the layout.
    void braceless_body(Node& owner, const ast::Expr& body);

    // Items and attributes (items.cpp)
    void items(Node& block, List<const ast::Item*> list);
    Node* item(const ast::Item& declared);
    Node* bare_item(const ast::Item& declared);
    Node* function(const ast::FunctionItem& declared);
    Node* impl(const ast::ImplItem& declared);
    Node* definition(const ast::Expr* value);
    Node* container(Node* head, const std::function<Node*()>& body);
    Node* item_block(List<const ast::Item*> list);
    Node* variant(const ast::VariantDecl& declared);
    Node* where_clause(Node& owner);
    Node* attribute();
    void inner_attributes(Node& block, Gap& gap);
    Node* attributed(const std::function<Node*()>& read);

    // `use` (imports.cpp)
    Node* use_item(const ast::UseItem& declared);
    Node* use_tree();
    void sort_imports(Node& block) const;

    // Macros (macros.cpp)
    List<syntax::Token> tokens_between(uint32_t begin, uint32_t end) const;
    List<syntax::Token> group_contents() const;
    /// Reads from here to the piece `end` as an expression.
    Node* embedded_expression(size_t end);
    Node* macro_call(Node* name, size_t first);
    Node* macro_arguments();
    Node* macro_definition();
    Node* macro_rule(List<const ast::Stmt*> body);

    syntax::Context& context_;
    const SourceFile& file_;
    const bool reads_macros_;
    LayoutTree& tree_;
    Survey& survey_;
    std::vector<Piece>& pieces_;         ///< The last is `End`.
    std::vector<size_t> closers_;        ///< For each piece that opens a group.
    std::vector<syntax::Token> tokens_;  ///< For the parser. A macro's `$name` is one name here.

    size_t at_ = 0;
    size_t next_comment_ = 0;
    std::vector<size_t> strays_;  ///< The pieces that follow comments which nobody has claimed.
    bool is_in_macro_ = false;
    uint32_t depth_ = 0;
};

}  // namespace umber::fmt
