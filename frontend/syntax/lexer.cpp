#include "frontend/syntax/lexer.h"

#include <algorithm>
#include <array>

#include "frontend/syntax/characters.h"
#include "frontend/syntax/codes.h"
#include "frontend/syntax/delimiters.h"
#include "frontend/syntax/directives.h"
#include "frontend/syntax/lexer_tables.h"
#include "frontend/syntax/limits.h"
#include "frontend/syntax/scan.h"
#include "ir/support/utf8.h"

namespace umber::syntax {
namespace {

using enum TokenKind;

/// A short word that was met lately, which spares hashing and comparing it again.
struct RecentWord {
    uint64_t bytes;
    uint32_t symbol;
    TokenKind kind;
};

class Lexer {
public:
    /// `part` of the file must end with a whole token.
    Lexer(Context& context, const SourceFile& file, Span part, Bodies bodies)
        : context_(context),
          file_(file),
          at_(file.text.data() + (part.begin - file.first_offset)),
          end_(at_ + (part.end - part.begin)),
          origin_(reinterpret_cast<uintptr_t>(file.text.data()) - file.first_offset),
          unskippable_end_(bodies == Bodies::Skipped ? at_ : end_) {
        constexpr size_t kBytesPerToken = 3;
        tokens_.reserve(std::min<size_t>((part.end - part.begin) / kBytesPerToken, kMaxFileTokens) + 1);
    }

    LexedText run() {
        // No token is shorter than a byte, so the limit needs a look only now and then.
        while (at_ < end_ && tokens_.size() <= kMaxFileTokens) {
            const char* const stop = at_ + std::min<ptrdiff_t>(end_ - at_, kMaxFileTokens + 1 - size32(tokens_));
            while (at_ < stop) next();
        }
        if (tokens_.size() > kMaxFileTokens) {
            context_.diagnostics
                .report(kFileTooLarge, tokens_.back().span, "this file has more than {} tokens", kMaxFileTokens)
                .help("split it into modules, or pass large data in a buffer");
            return {};
        }
        if (is_unbalanced_ || depth_ > 0) repair_delimiters(context_.diagnostics, file_, tokens_, is_cut_short_);
        return {std::move(tokens_), std::move(comments_)};
    }

private:
    static constexpr uint32_t kNowhere = UINT32_MAX;

    [[gnu::always_inline]] void next() {
        const char* at = at_;
        while (*at == ' ') ++at;
        at_ = at;
        switch (kLeads[static_cast<uint8_t>(*at)]) {
            case Lead::Word: return word();
            case Lead::Number: return number();
            case Lead::Newline:
                starts_line_ = true;
                ++at_;
                return;
            case Lead::Operator: {
                const Scanned scanned = scan_punctuation(at);
                return push(scanned.kind, at + scanned.length);
            }
            case Lead::Comma: return push(Comma, at + 1);
            case Lead::Semicolon: return semicolon(at + 1);
            case Lead::Open: return open(*at == '(' ? OpenParen : *at == '[' ? OpenBracket : OpenBrace, at + 1);
            case Lead::Close: return close(*at == ')' ? CloseParen : *at == ']' ? CloseBracket : CloseBrace, at + 1);
            case Lead::Uncommon: return uncommon();
        }
    }

    void uncommon() {
        switch (*at_) {
            case '\t':
            case '\r':
            case '\v':
            case '\f': ++at_; return;
            case '"': return string(at_, skip_string(at_, string_limit()));
            case '\'': return apostrophe(at_ + 1);
            case '/':
                if (starts_comment(at_)) return comment();
                break;
            case '#':
                if (starts_line_ && at_[1] != '[' && directive()) return;
                break;
            default: break;
        }
        if (at_ >= end_) return;
        const Scanned scanned = scan_punctuation(at_);
        if (scanned.kind == Error) return unusual_character();
        punctuation(scanned.kind, at_ + scanned.length);
    }

    Span span(const char* first, const char* last) const {
        return {static_cast<uint32_t>(reinterpret_cast<uintptr_t>(first) - origin_),
                static_cast<uint32_t>(reinterpret_cast<uintptr_t>(last) - origin_)};
    }

    DecodedCharacter character_at(const char* at) const {
        return at < end_ ? decode_utf8({at, end_}) : DecodedCharacter{0, 1, true};
    }

    TokenKind kind_before(size_t count) const {
        return count <= tokens_.size() ? tokens_[tokens_.size() - count].kind : End;
    }

    /// Makes a token of the text up to `last`.
    [[gnu::always_inline]] void push(TokenKind kind, const char* last, Symbol symbol = {}) {
        // Filled in place: copying a token that was just written field by field stalls the processor.
        Token& token = tokens_.emplace_back();
        token.kind = kind;
        if (starts_line_) {
            token.starts_line = true;
            starts_line_ = false;
        }
        if (kind == Error) token.is_suspect = true;
        token.symbol = symbol;
        token.span = span(at_, last);
        at_ = last;
    }

    void number() {
        const Scanned scanned = scan_number(at_, kind_before(1) == Dot);
        push(scanned.kind, at_ + scanned.length);
    }

    [[gnu::always_inline]] void word() {
        const char* last = at_;
        uint64_t bytes = 0;
        do {
            bytes = bytes << 8 | static_cast<uint8_t>(*last);
        } while (is_word_byte(*++last));
        // Bytes beyond ASCII count as uncommon too.
        const bool may_go_on = kLeads[static_cast<uint8_t>(*last)] == Lead::Uncommon && *last != ' ';
        if (may_go_on && unusual_word(last)) return;
        const bool is_short = last - at_ <= static_cast<ptrdiff_t>(sizeof bytes);
        RecentWord& recent = recent_words_[hash_mix(0, bytes) >> 56 & (recent_words_.size() - 1)];
        if (!is_short || recent.bytes != bytes) recent = look_up({at_, last}, is_short ? bytes : 0);
        if (recent.kind == Fn && macro_depth_ == kNowhere) signature_depth_ = depth_;
        push(recent.kind, last, Symbol(recent.symbol));
    }

    RecentWord look_up(std::string_view text, uint64_t bytes) {
        const TokenKind kind = classify_word(text);
        return {bytes, (kind == Ident ? context_.symbols.intern(text) : Symbol()).index, kind};
    }

    /// Takes a word whose ASCII letters end at `last`, if it is more than those.
    bool unusual_word(const char* last) {
        if (is_ascii(*last)) return (*last == '"' || *last == '\'' || *last == '#') && prefixed_literal({at_, last});
        name(Ident, at_);
        return true;
    }

    /// The general case of a name or lifetime: any script, and perhaps with invisible characters pasted into it.
    void name(TokenKind kind, const char* first) {
        const bool may_be_keyword = kind == Ident && first == at_;
        std::string text = kind == Lifetime ? "'" : "";
        const char* last = first;
        for (;;) {
            const DecodedCharacter character = character_at(last);
            if (is_word_byte(*last) || is_name_character(character.value, false)) {
                text.append(last, character.length);
            } else if (const Lookalike* found = find_lookalike(character.value);
                       found != nullptr && found->twin.empty()) {
                report_lookalike(*found, last, last + character.length);
            } else {
                break;
            }
            last += character.length;
        }
        if (may_be_keyword) kind = classify_word(text);
        push(kind, last, kind == Ident || kind == Lifetime ? context_.symbols.intern(text) : Symbol());
    }

    bool starts_name(const char* at) const {
        return is_ascii(*at) ? is_word_start(*at) : is_name_character(character_at(at).value, true);
    }

    bool prefixed_literal(std::string_view prefix) {
        const char* after = at_ + prefix.size();
        if ((prefix == "r" || prefix == "br") && starts_raw_string(after - 1)) {
            string(after, skip_raw_string(after - 1, string_limit()));
        } else if (prefix == "r" && *after == '#' && starts_name(after + 1)) {
            name(Ident, after + 1);
        } else if ((prefix == "b" || prefix == "c") && *after == '"') {
            string(after, skip_string(after, string_limit()));
        } else if (prefix == "b" && *after == '\'' && skip_char(after, end_) != nullptr) {
            push(Byte, skip_char(after, end_));
        } else {
            return false;
        }
        return true;
    }

    const char* line_end() {
        if (at_ >= line_end_) line_end_ = skip_line(at_, end_);
        return line_end_;
    }

    /// Once a quote has gone missing, the others cannot be trusted to pair up across lines.
    const char* string_limit() { return has_lost_quote_ ? line_end() : end_; }

    void string(const char* quote, const char* last) {
        // A string that runs over lines and into a word has taken the start of another string for its end.
        const bool is_runaway = last == nullptr || (is_word_byte(*last) && skip_line(quote, last) != last);
        if (!is_runaway) return push(String, last);
        has_lost_quote_ = true;
        if (curly_string(quote + 1, nullptr)) return;
        context_.diagnostics.report(kUnterminated, span(at_, quote + 1), "this string has no closing `\"`");
        // What ends the line most likely ends the statement.
        const std::string_view line(quote, line_end());
        const std::string_view code = line.substr(0, line.find(" //"));
        push(Error, quote + code.find_last_not_of(")]};, \t\r") + 1);
    }

    /// A string on one line with a curly quote at either end. `opener` is null if the first quote was straight.
    bool curly_string(const char* at, const Lookalike* opener) {
        for (; at < end_ && *at != '\n'; at += character_at(at).length) {
            const Lookalike* closer = find_lookalike(character_at(at).value);
            if (*at != '"' && (closer == nullptr || closer->twin != "\"")) continue;
            const char* last = at + character_at(at).length;
            if (opener == nullptr && closer != nullptr) report_lookalike(*closer, at, last);
            push(String, last);
            tokens_.back().is_suspect = true;
            return true;
        }
        return false;
    }

    void apostrophe(const char* after) {
        if (const char* last = skip_char(at_, end_); last != nullptr && *at_ == '\'') return push(Char, last);
        const char* last = after;
        while (is_word_byte(*last)) ++last;
        const Lookalike* closer = find_lookalike(character_at(last).value);
        const bool is_quoted = *last == '\'' || (closer != nullptr && closer->twin == "'");
        if (!is_quoted && starts_name(after)) return name(Lifetime, after);
        if (*at_ == '\'') {
            context_.diagnostics.report(kUnknownCharacter, span(at_, after), "this `'` does not start a label")
                .help("a label looks like `'outer`, and a string takes double quotes");
        }
        push(Error, is_quoted ? last + character_at(last).length : after);
    }

    void comment() {
        const char* last = at_[1] == '/' ? skip_line(at_, end_) : skip_block_comment(at_, end_);
        if (last == nullptr) {
            context_.diagnostics.report(kUnterminated, span(at_, at_ + 2), "this comment has no closing `*/`")
                .note("comments nest, so each `/*` inside needs a `*/` too");
            is_cut_short_ = true;
            return push(Error, end_);
        }
        if (last[-1] == '\r') --last;
        comments_.push_back(span(at_, last));
        at_ = last;
    }

    void punctuation(TokenKind kind, const char* last) {
        if (is_open(kind)) return open(kind, last);
        if (is_close(kind)) return close(kind, last);
        kind == Semicolon ? semicolon(last) : push(kind, last);
    }

    void semicolon(const char* last) {
        push(Semicolon, last);
        if (depth_ == signature_depth_) signature_depth_ = kNowhere;
        // A missing `)` and a stray one further on would otherwise pass for a pair.
        is_unbalanced_ |= depth_ > 0 && closers_[depth_ - 1] == CloseParen && macro_depth_ == kNowhere;
    }

    /// Makes one token of what follows a function's signature, if it can. The parser rejects that anywhere else.
    bool skipped_body() {
        const TokenKind before = kind_before(1);
        if (before != Ident && before != CloseParen && before != CloseBracket && before != Greater &&
            before != ShiftRight)
            return false;
        signature_depth_ = kNowhere;
        if (at_ < unskippable_end_ || *at_ != '{') return false;
        const SkippedBody body = skip_body(at_, end_);
        unskippable_end_ = body.end;
        if (body.is_whole) push(Skipped, body.end);
        return body.is_whole;
    }

    void open(TokenKind kind, const char* last) {
        if (kind == OpenBrace && depth_ == signature_depth_ && skipped_body()) return;
        if (macro_depth_ == kNowhere && opens_macro(tokens_, tokens_.size())) macro_depth_ = depth_;
        if (depth_ == kMaxNesting) return skip_too_deep(last);
        closers_[depth_++] = closer_of(kind);
        push(kind, last);
    }

    void close(TokenKind kind, const char* last) {
        push(kind, last);
        if (depth_ == 0 || closers_[--depth_] != kind) is_unbalanced_ = true;
        if (depth_ == macro_depth_) macro_depth_ = kNowhere;
    }

    void skip_too_deep(const char* after_opener) {
        if (!std::exchange(has_reported_depth_, true)) {
            context_.diagnostics
                .report(kTooDeep, span(at_, after_opener), "brackets are nested more than {} deep", kMaxNesting)
                .help("move the inner part into a function or a `let` of its own");
        }
        const char* last = is_ascii(*at_) ? skip_group(at_, end_) : nullptr;
        if (last == nullptr) is_cut_short_ = true;
        push(Error, last != nullptr ? last : end_);
    }

    /// Reports and skips a line for the C preprocessor, if this is one.
    bool directive() {
        const std::optional<Directive> line = scan_directive(at_, end_);
        if (!line) return false;
        if (!line->continues_conditional || !has_reported_conditional_) {
            context_.diagnostics
                .report(kPreprocessorDirective, span(at_, line->name.data() + line->name.size()),
                        "Umber has no preprocessor, and so no `#{}`", line->name)
                .help(std::string(line->advice));
        }
        has_reported_conditional_ |= line->opens_conditional;
        const TokenKind before = kind_before(1);
        const bool may_be_item =
            before == End || before == Semicolon || before == OpenBrace || before == CloseBrace || before == Define;
        if (may_be_item && !line->defined.empty()) push(Define, line->end, context_.symbols.intern(line->defined));
        at_ = line->end;
        return true;
    }

    /// Once per line for each character, as a pasted line is often full of them.
    void report_lookalike(const Lookalike& lookalike, const char* first, const char* last) {
        if (std::exchange(line_of_lookalikes_, line_end()) != line_end()) lookalikes_on_line_.clear();
        if (std::ranges::count(lookalikes_on_line_, &lookalike) != 0) return;
        lookalikes_on_line_.push_back(&lookalike);
        const std::string twin = lookalike.twin == " " ? "an ordinary space" : format("`{}`", lookalike.twin);
        const std::string found = format("{} (U+{:04X})", lookalike.name, uint32_t{lookalike.character});
        const bool is_invisible = lookalike.twin.empty();
        context_.diagnostics
            .report(kLookalikeCharacter, span(first, last), "this is {}, {}", found,
                    is_invisible ? "which cannot be seen" : "not " + twin)
            .suggest(is_invisible ? "remove it" : "write " + twin, span(first, last), std::string(lookalike.twin));
    }

    void lookalike(const Lookalike& found, const char* after) {
        report_lookalike(found, at_, after);
        if (found.twin.empty() || found.twin == " ") {
            at_ = after;
        } else if (found.twin == "'") {
            apostrophe(after);
        } else if (found.twin == "\"") {
            if (!curly_string(after, &found)) push(Error, after);
        } else {
            const std::string text =
                std::string(found.twin) + std::string(after, std::min<ptrdiff_t>(2, end_ - after) + after);
            const Scanned scanned = scan_punctuation(text.c_str());
            punctuation(scanned.kind, after + (scanned.length - found.twin.size()));
        }
    }

    void unusual_character() {
        const DecodedCharacter character = character_at(at_);
        const char* after = at_ + character.length;
        if (const Lookalike* found = find_lookalike(character.value)) return lookalike(*found, after);
        if (is_name_character(character.value, true)) return name(Ident, at_);
        if (kind_before(1) == Error && tokens_.back().span.end == span(at_, after).begin) {
            tokens_.back().span.end += character.length;
            at_ = after;
            return;
        }
        context_.diagnostics.report(kUnknownCharacter, span(at_, after),
                                    "the character `{}` (U+{:04X}) has no meaning here", std::string_view(at_, after),
                                    uint32_t{character.value});
        push(Error, after);
    }

    Context& context_;
    const SourceFile& file_;
    const char* at_;
    const char* end_;
    uintptr_t origin_;  ///< The address that offset 0 would have.
    std::vector<Token> tokens_;
    std::vector<Span> comments_;
    bool starts_line_ = true;
    std::array<RecentWord, 256> recent_words_{};

    const char* unskippable_end_;          ///< No body that starts before it is skipped.
    uint32_t signature_depth_ = kNowhere;  ///< Where a `fn` stands whose body has yet to come.

    std::array<TokenKind, kMaxNesting> closers_{};
    uint32_t depth_ = 0;
    uint32_t macro_depth_ = kNowhere;  ///< Where the outermost macro call or definition opened.
    bool is_unbalanced_ = false;
    bool is_cut_short_ = false;  ///< A reported mistake swallowed the rest of the text.

    bool has_reported_depth_ = false;
    bool has_reported_conditional_ = false;
    bool has_lost_quote_ = false;
    const char* line_end_ = at_;
    const char* line_of_lookalikes_ = nullptr;  ///< Its end.
    std::vector<const Lookalike*> lookalikes_on_line_;
};

}  // namespace

LexedText lex(Context& context, const SourceFile& file, Bodies bodies) {
    return Lexer(context, file, file.span(), bodies).run();
}

LexedText lex_part(Context& context, const SourceFile& file, Span part) {
    return Lexer(context, file, part, Bodies::Parsed).run();
}

}  // namespace umber::syntax
