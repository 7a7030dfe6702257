#include "frontend/ide/lexemes.h"

#include <algorithm>

#include "frontend/syntax/characters.h"
#include "frontend/syntax/scan.h"

namespace umber::ide {
namespace {

bool is_in_word(char byte) { return syntax::is_word_byte(byte) || !syntax::is_ascii(byte); }

const char* skip_word(const char* at) {
    while (is_in_word(*at)) ++at;
    return at;
}

/// Gives the kind and the end of the lexeme at `at`, which is no comment.
std::pair<TokenKind, const char*> scan_lexeme(const char* at, const char* end, bool follows_dot) {
    if (*at == '"' || (*at == 'r' && syntax::starts_raw_string(at))) {
        const char* after = *at == '"' ? syntax::skip_string(at, end) : syntax::skip_raw_string(at, end);
        return {TokenKind::String, after != nullptr ? after : syntax::skip_line(at, end)};
    }
    if (const char* quote = at[0] == 'b' ? at + 1 : at; *quote == '\'') {
        if (const char* after = syntax::skip_char(quote, end)) return {TokenKind::Char, after};
        if (quote == at) return {TokenKind::Lifetime, skip_word(at + 1)};
    }
    if (at[0] == 'r' && at[1] == '#' && is_in_word(at[2])) return {TokenKind::Ident, skip_word(at + 2)};
    if (is_in_word(*at) && !is_digit(*at)) return {syntax::classify_word({at, skip_word(at)}), skip_word(at)};
    const syntax::Scanned scanned = is_digit(*at) ? syntax::scan_number(at, follows_dot) : syntax::scan_punctuation(at);
    return {scanned.kind, at + std::max(scanned.length, 1U)};
}

bool is_closer(TokenKind kind) { return kind >= TokenKind::CloseParen && kind <= TokenKind::CloseBrace; }

/// Closes the innermost of `open` until `count` are left.
std::string take_closers(const Lexemes& lexemes, std::vector<size_t>& open, size_t count) {
    std::string closers;
    for (; open.size() > count; open.pop_back()) closers += spelling(syntax::closer_of(lexemes.kind(open.back())));
    return closers;
}

/// How many of `open` are left when the innermost that `closer` fits is innermost. None if it fits none.
size_t depth_closed_by(const Lexemes& lexemes, const std::vector<size_t>& open, TokenKind closer) {
    size_t depth = open.size();
    while (depth > 0 && syntax::closer_of(lexemes.kind(open[depth - 1])) != closer) --depth;
    return depth;
}

/// The text from `offset` on, with each of `open` that it does not close closed as early as can be.
std::string rest_with_closers(const Lexemes& lexemes, uint32_t offset, std::vector<size_t> open) {
    std::string rest;
    size_t nesting = 0;
    for (size_t at = lexemes.index_at(offset); at < lexemes.size(); ++at) {
        if (syntax::is_delimiter_open(lexemes.kind(at))) ++nesting;
        if (!is_closer(lexemes.kind(at))) continue;
        if (nesting > 0) {
            --nesting;
        } else if (const size_t depth = depth_closed_by(lexemes, open, lexemes.kind(at))) {
            rest += take_closers(lexemes, open, depth);
            open.pop_back();
            rest += lexemes.source().substr(offset, lexemes[at].range.end - offset);
            offset = lexemes[at].range.end;
        }
    }
    return rest.append(take_closers(lexemes, open, 0)).append(lexemes.source().substr(offset));
}

/// From the next item that starts a line.
std::string_view items_after(const Lexemes& lexemes, uint32_t offset) {
    for (size_t at = lexemes.index_at(offset); at < lexemes.size(); ++at) {
        const uint32_t begin = lexemes[at].range.begin;
        const bool may_start_item = syntax::is_keyword(lexemes.kind(at)) || lexemes.kind(at) == TokenKind::Pound;
        if (may_start_item && begin > offset && lexemes.source()[begin - 1] == '\n')
            return lexemes.source().substr(begin);
    }
    return {};
}

}  // namespace

Lexemes::Lexemes(std::string_view text) : text_(text) {
    const char* const end = text.data() + text.size();
    const auto range_of = [&](const char* first, const char* last) {
        return TextRange{static_cast<uint32_t>(first - text.data()), static_cast<uint32_t>(last - text.data())};
    };
    for (const char* at = text.data(); at < end;) {
        if (static_cast<unsigned char>(*at) <= ' ') {
            ++at;
        } else if (syntax::starts_comment(at)) {
            const char* after = at[1] == '/' ? syntax::skip_line(at, end) : syntax::skip_block_comment(at, end);
            comments_.push_back(range_of(at, after != nullptr ? after : end));
            at = text.data() + comments_.back().end;
        } else {
            const auto [found, after] = scan_lexeme(at, end, kind(size() - 1) == TokenKind::Dot);
            code_.push_back({found, range_of(at, after)});
            at = after;
        }
    }
}

std::string_view Lexemes::text(size_t index) const {
    const TextRange range = (*this)[index].range;
    return text_.substr(range.begin, range.end - range.begin);
}

size_t Lexemes::index_at(uint32_t offset) const {
    const auto found = std::ranges::upper_bound(code_, offset, {}, [](const Lexeme& one) { return one.range.end; });
    return static_cast<size_t>(found - code_.begin());
}

std::vector<size_t> Lexemes::open_before(size_t index) const {
    std::vector<size_t> open;
    for (size_t at = 0; at < std::min(index, size()); ++at) {
        if (syntax::is_delimiter_open(kind(at))) open.push_back(at);
        if (const size_t depth = is_closer(kind(at)) ? depth_closed_by(*this, open, kind(at)) : 0)
            open.resize(depth - 1);
    }
    return open;
}

bool Lexemes::opens_attribute(size_t index) const {
    return kind(index) == TokenKind::OpenBracket &&
           kind(index - (kind(index - 1) == TokenKind::Not ? 2 : 1)) == TokenKind::Pound;
}

bool Lexemes::is_in_prose(uint32_t offset) const {
    const Lexeme here = (*this)[index_at(offset)];
    if (here.kind == TokenKind::String && here.range.begin < offset) return true;
    return std::ranges::any_of(comments_, [&](TextRange comment) {
        const bool is_closed = text_[comment.begin + 1] == '*' && text_.substr(0, comment.end).ends_with("*/");
        return comment.begin < offset && (offset < comment.end || (offset == comment.end && !is_closed));
    });
}

std::string_view without_escape(std::string_view word) { return word.substr(word.starts_with("r#") ? 2 : 0); }

bool is_path_keyword(std::string_view word) {
    return word == "self" || word == "Self" || word == "super" || word == "crate";
}

std::vector<std::string> finished_texts(const Lexemes& lexemes, TextRange replaced, std::string_view inserted) {
    const std::string start = std::string(lexemes.source().substr(0, replaced.begin)).append(inserted);
    std::vector<size_t> open = lexemes.open_before(lexemes.index_at(replaced.begin));
    std::vector<std::string> texts{start + rest_with_closers(lexemes, replaced.end, open)};

    // The others give up on the rest of the item, and differ in how they end the statement.
    size_t blocks = open.size();
    while (blocks > 0 && lexemes.kind(open[blocks - 1]) != TokenKind::OpenBrace) --blocks;
    const std::string statement = start + take_closers(lexemes, open, blocks);
    const std::string rest = take_closers(lexemes, open, 0).append("\n").append(items_after(lexemes, replaced.end));
    for (const char* ending : {"", " {}", " => {}"}) texts.push_back((statement + ending).append(rest));
    return texts;
}

}  // namespace umber::ide
