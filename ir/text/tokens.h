// The tokens of the text form, read one at a time.
#pragma once

#include <optional>
#include <string>

#include "ir/codes.h"
#include "ir/support/arena.h"
#include "ir/support/source_map.h"

namespace umber::ir::text {

/// Ends the parse, which stops at its first mistake.
struct ParseError {
    DiagnosticCode code;
    Span span;
    std::string message;
};

enum class TokenKind : uint8_t { End, Word, String, Local, Item, Constant, Label, Punctuation };

struct Token {
    TokenKind kind = TokenKind::End;
    bool starts_line = false;
    std::string_view text;  ///< Without sigil, quotes or escapes. It lives as long as the `Tokens`.
    Span span;
};

class Tokens {
public:
    explicit Tokens(const SourceFile& file);

    const Token& peek() const { return next_; }
    Token take();
    /// From `first` to the end of the latest token taken.
    Span since(Span first) const { return {first.begin, taken_end_}; }

    /// These three are for keywords and punctuation.
    bool at(std::string_view text) const;
    bool accept(std::string_view text);
    void expect(std::string_view text);

    /// `what` completes "expected".
    Token expect(TokenKind kind, std::string_view what);
    [[noreturn]] void fail_expecting(std::string_view what) const;
    /// A word or a string.
    Token expect_name(std::string_view what);
    uint32_t expect_number();

    template <class Enum>
    std::optional<Enum> accept_one_of(List<std::string_view> words) {
        for (size_t index = 0; index < words.size(); ++index) {
            if (accept(words[index])) return static_cast<Enum>(index);
        }
        return std::nullopt;
    }
    template <class Enum>
    Enum expect_one_of(List<std::string_view> words, std::string_view what) {
        if (const std::optional<Enum> value = accept_one_of<Enum>(words)) return *value;
        fail_expecting(what);
    }

    /// Reads items that commas separate, up to and including `closer`.
    template <class ReadItem>
    void read_list(std::string_view closer, ReadItem read_item) {
        while (!accept(closer)) {
            read_item();
            if (!accept(",")) return expect(closer);
        }
    }

private:
    char character(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    Span span_from(size_t start) const;
    bool skip_blanks();
    Token scan();
    std::string_view scan_word();
    std::string_view scan_string();
    char scan_escape();

    std::string_view text_;
    uint32_t first_offset_;
    size_t at_ = 0;
    uint32_t taken_end_;
    Arena strings_;
    Token next_;
};

}  // namespace umber::ir::text
