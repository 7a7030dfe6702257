// A text as it is being typed. The lexer guesses at delimiters that are missing; this keeps exactly what is there.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/syntax/token.h"

namespace umber::ide {

using syntax::TokenKind;

/// Bytes of one text.
struct TextRange {
    uint32_t begin = 0;
    uint32_t end = 0;

    bool operator==(const TextRange&) const = default;
};

struct Lexeme {
    TokenKind kind = TokenKind::End;
    TextRange range;
};

class Lexemes {
public:
    /// A NUL must follow `text`, which must outlive this.
    explicit Lexemes(std::string_view text);

    std::string_view source() const { return text_; }
    const std::vector<TextRange>& comments() const { return comments_; }
    size_t size() const { return code_.size(); }
    /// These take any index, even one that has wrapped around, and find `End` where there is nothing.
    Lexeme operator[](size_t index) const { return index < code_.size() ? code_[index] : Lexeme(); }
    TokenKind kind(size_t index) const { return (*this)[index].kind; }
    std::string_view text(size_t index) const;

    /// The first that ends after `offset`.
    size_t index_at(uint32_t offset) const;
    /// The delimiters that are open before `index`, outermost first.
    std::vector<size_t> open_before(size_t index) const;
    bool opens_attribute(size_t index) const;
    /// Whether `offset` is within a comment or a string.
    bool is_in_prose(uint32_t offset) const;

private:
    std::string_view text_;
    std::vector<Lexeme> code_;
    std::vector<TextRange> comments_;
};

/// `name` for `r#name`.
std::string_view without_escape(std::string_view word);
/// Whether it is `self`, `Self`, `super` or `crate`, which the lexer takes for names.
bool is_path_keyword(std::string_view word);

/// The text with `inserted` in place of `replaced`, and with what is unfinished there closed in several ways, so that
/// the parser keeps it. Those that change least come first.
std::vector<std::string> finished_texts(const Lexemes& lexemes, TextRange replaced, std::string_view inserted);

}  // namespace umber::ide
