// Puts a message together from text, values and format strings, which it checks as rustc does.
#pragma once

#include "frontend/sema/body/checker.h"
#include "frontend/sema/message.h"

namespace umber::sema {

/// The string literal that an expression is, or null.
inline const ast::StringExpr* as_string(const ast::Expr& expr) {
    return without_parentheses(expr).try_as<ast::StringExpr>();
}

class BodyChecker::MessageBuilder {
public:
    explicit MessageBuilder(BodyChecker& checker) : checker_(checker), program_(checker.program_) {}

    MessageBuilder& add(std::string_view text);
    /// Code as it was written, on one line.
    MessageBuilder& add_source(Span span);
    /// As `{:?}` shows it.
    MessageBuilder& add(Expr* value);
    /// A format string and its arguments. A message takes at most one.
    MessageBuilder& add_format(Arguments syntax);

    Expr* print_node(Span span) { return finish(ExprKind::Print, span, program_.types.unit, nullptr); }
    Expr* panic_node(Span span) { return finish(ExprKind::Panic, span, program_.types.never, nullptr); }
    /// The message's values are only worked out if the condition fails.
    Expr* assert_node(Span span, Expr* condition);

private:
    struct Argument {
        Symbol name;
        Span span;
        const ast::StringExpr* string = nullptr;  ///< Is written into the text, and so is no value.
        uint32_t value = Message::kNoValue;
        bool is_used = false;
    };

    uint32_t add_value(Expr* value);
    void add_piece(Message::Piece piece);
    Expr* finish(ExprKind kind, Span span, Ty type, Expr* condition);

    void check_arguments(Arguments syntax);
    /// These return false after an error.
    bool read_format();
    bool read_placeholder(std::string_view& rest);
    bool read_count(std::string_view count, Span placeholder, uint32_t& value);
    bool show_string(std::string_view text, const Message::Piece& piece);
    /// By position, by name, or the next in order if `reference` is empty. Nothing after an error.
    std::optional<Argument> use_argument(std::string_view reference, Span placeholder);
    Expr* capture(ast::Ident name);
    Span span_of(std::string_view part) const;

    BodyChecker& checker_;
    Program& program_;
    std::vector<Message::Piece> pieces_;
    std::string text_;  ///< Since the last piece.
    Exprs values_;

    const ast::StringExpr* format_ = nullptr;
    std::vector<Argument> arguments_;  ///< Those that are written, and then those that the string captures.
    WordMap<size_t> named_arguments_;
    size_t written_arguments_ = 0;
    size_t next_argument_ = 0;
};

}  // namespace umber::sema
