#include "ir/text/tokens.h"

#include <charconv>

#include "ir/support/utf8.h"
#include "ir/text/spelling.h"

namespace umber::ir::text {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kPunctuation = "(){}[]<>,:;=*";

std::optional<TokenKind> kind_of_sigil(char c) {
    switch (c) {
        case '%': return TokenKind::Local;
        case '@': return TokenKind::Item;
        case '$': return TokenKind::Constant;
        case '^': return TokenKind::Label;
        default: return std::nullopt;
    }
}

}  // namespace

Tokens::Tokens(const SourceFile& file)
    : text_(file.text), first_offset_(file.first_offset), taken_end_(file.first_offset) {
    if (text_.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
    next_ = scan();
}

Token Tokens::take() {
    taken_end_ = next_.span.end;
    return std::exchange(next_, scan());
}

bool Tokens::at(std::string_view text) const {
    return (next_.kind == TokenKind::Word || next_.kind == TokenKind::Punctuation) && next_.text == text;
}

bool Tokens::accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
}

void Tokens::expect(std::string_view text) {
    if (!accept(text)) fail_expecting(format("`{}`", text));
}

Token Tokens::expect(TokenKind kind, std::string_view what) {
    if (next_.kind != kind) fail_expecting(what);
    return take();
}

void Tokens::fail_expecting(std::string_view what) const {
    if (next_.kind == TokenKind::End) {
        throw ParseError{codes::kIrSyntax, {taken_end_, taken_end_}, format("expected {}, but the file ends", what)};
    }
    const std::string_view found = text_.substr(next_.span.begin - first_offset_, next_.span.end - next_.span.begin);
    throw ParseError{codes::kIrSyntax, next_.span, format("expected {}, found `{}`", what, found)};
}

Token Tokens::expect_name(std::string_view what) {
    return expect(next_.kind == TokenKind::String ? TokenKind::String : TokenKind::Word, what);
}

uint32_t Tokens::expect_number() {
    uint32_t number = 0;
    const char* end = next_.text.data() + next_.text.size();
    const auto [stop, error] = std::from_chars(next_.text.data(), end, number);
    if (next_.kind != TokenKind::Word || error != std::errc() || stop != end) fail_expecting("a number of 32 bits");
    take();
    return number;
}

Span Tokens::span_from(size_t start) const {
    return {first_offset_ + static_cast<uint32_t>(start), first_offset_ + static_cast<uint32_t>(at_)};
}

/// Returns whether a line ended.
bool Tokens::skip_blanks() {
    for (bool has_newline = false;; ++at_) {
        if (character() == '/' && character(1) == '/') at_ = std::min(text_.find('\n', at_), text_.size());
        const char c = character();
        if (c != ' ' && c != '\t' && c != '\r' && c != '\n') return has_newline;
        has_newline |= c == '\n';
    }
}

Token Tokens::scan() {
    Token token{.starts_line = skip_blanks()};
    const size_t start = at_;
    const char c = character();
    if (at_ == text_.size()) {
        token.starts_line = true;
    } else if (const std::optional<TokenKind> kind = kind_of_sigil(c)) {
        ++at_;
        token.kind = *kind;
        token.text = character() == '"' ? scan_string() : scan_word();
        if (token.text.empty()) throw ParseError{codes::kIrSyntax, span_from(start), format("`{}` needs a name", c)};
    } else if (c == '"') {
        token.kind = TokenKind::String;
        token.text = scan_string();
    } else if (is_name_character(c) || (c == '-' && is_digit(character(1)))) {
        token.kind = TokenKind::Word;
        at_ += c == '-' ? 1 : 0;
        const bool is_number = is_digit(character());
        const char last = scan_word().back();
        if (is_number && (last == 'e' || last == 'E') && (character() == '-' || character() == '+')) {
            ++at_;
            scan_word();
        }
        token.text = text_.substr(start, at_ - start);
    } else if (kPunctuation.find(c) != std::string_view::npos || (c == '-' && character(1) == '>')) {
        token.kind = TokenKind::Punctuation;
        at_ += c == '-' ? 2 : 1;
        token.text = text_.substr(start, at_ - start);
    } else {
        // The span takes in the whole of a UTF-8 character.
        for (++at_; is_utf8_continuation(character());) ++at_;
        throw ParseError{codes::kIrSyntax, span_from(start), "this character has no meaning outside quotes"};
    }
    token.span = span_from(start);
    return token;
}

std::string_view Tokens::scan_word() {
    const size_t start = at_;
    while (is_name_character(character())) ++at_;
    return text_.substr(start, at_ - start);
}

std::string_view Tokens::scan_string() {
    const size_t start = at_++;
    std::string contents;
    while (character() != '"') {
        if (at_ == text_.size() || character() == '\n') {
            throw ParseError{codes::kIrSyntax, span_from(start), "this string does not end on its line"};
        }
        contents += character() == '\\' ? scan_escape() : text_[at_++];
    }
    ++at_;
    return strings_.copy_text(contents);
}

char Tokens::scan_escape() {
    const char kind = character(1);
    if (kind == '\\' || kind == '"') {
        at_ += 2;
        return kind;
    }
    const char digits[] = {character(2), character(3)};
    uint8_t code = 0;
    if (kind == 'x' && std::from_chars(digits, std::end(digits), code, 16).ptr == std::end(digits) && code < 0x80) {
        at_ += 4;
        return static_cast<char>(code);
    }
    const size_t start = at_++;
    throw ParseError{codes::kIrSyntax, span_from(start), R"(the escapes are `\\`, `\"` and `\x00` to `\x7f`)"};
}

}  // namespace umber::ir::text
