// Braces are repaired first, by indentation, and then parentheses and square brackets within each pair of braces.
// No repair adds or removes a kind of delimiter unless the counts call for it, so odd layout alone causes no error.
#include "frontend/syntax/delimiters.h"

#include <algorithm>

#include "frontend/syntax/codes.h"
#include "frontend/syntax/limits.h"

namespace umber::syntax {
namespace {

using enum TokenKind;

constexpr uint32_t kNoToken = UINT32_MAX;

bool starts_item(TokenKind kind) {
    return kind == Fn || kind == Pub || kind == Struct || kind == Enum || kind == Impl || kind == Trait ||
           kind == Mod || kind == Pound;
}

bool is_supplied(const Token& token) { return is_close(token.kind) && token.span.begin == token.span.end; }

/// What both repairs know about the tokens, and their means of changing them.
class Repair {
protected:
    Repair(Diagnostics& diagnostics, const SourceFile& file, std::vector<Token>& tokens, bool is_cut_short)
        : diagnostics_(diagnostics), tokens_(tokens), count_(size32(tokens)), is_cut_short_(is_cut_short) {
        for (uint32_t at = 0; at < count_; ++at) {
            const Token& token = tokens[at];
            if (at == 0 || token.starts_line) lines_.push_back({at, indentation(file, token)});
            line_of_.push_back(size32(lines_) - 1);
            if (is_open(token.kind)) ++missing(closer_of(token.kind));
            if (is_close(token.kind)) --missing(token.kind);
        }
    }

    /// How many more of this closer the tokens need; negative if they have too many.
    int32_t& missing(TokenKind closer) { return missing_[closer == CloseParen ? 0 : closer == CloseBracket ? 1 : 2]; }
    uint32_t indent(uint32_t at) const { return lines_[line_of_[at]].indent; }
    bool share_line(uint32_t first, uint32_t second) const { return line_of_[first] == line_of_[second]; }
    Span gap_before(uint32_t at) const { return {tokens_[at - 1].span.end, tokens_[at - 1].span.end}; }

    void insert(uint32_t before, TokenKind kind) {
        insertions_.push_back({before, {.kind = kind, .is_suspect = true, .span = gap_before(before)}});
    }

    void close(uint32_t opener, uint32_t before, bool is_news) {
        const TokenKind closer = closer_of(tokens_[opener].kind);
        insert(before, closer);
        // The closer could belong anywhere on the opener's line, so errors there are as likely the guess's fault.
        for (uint32_t at = opener + 1; at < count_ && share_line(opener, at) && !tokens_[at].is_suspect; ++at) {
            tokens_[at].is_suspect = true;
        }
        --missing(closer);
        if (!is_news) return;
        diagnostics_
            .report(kUnbalancedDelimiter, tokens_[opener].span, "this {} is never closed",
                    describe(tokens_[opener].kind))
            .suggest("it may be meant to close here", gap_before(before), std::string(spelling(closer)));
    }

    void replace(uint32_t opener, uint32_t at) {
        Token& token = tokens_[at];
        const TokenKind closer = closer_of(tokens_[opener].kind);
        diagnostics_
            .report(kUnbalancedDelimiter, token.span, "expected {}, found {}", describe(closer), describe(token.kind))
            .label(tokens_[opener].span, "to close this");
        ++missing(token.kind);
        --missing(closer);
        token.kind = closer;
        token.is_suspect = true;
    }

    void reject(uint32_t at) {
        Token& token = tokens_[at];
        const bool follows_mistake = at > 0 && !token.starts_line && tokens_[at - 1].kind == Error;
        if (!follows_mistake) {
            diagnostics_.report(kUnbalancedDelimiter, token.span, "this {} closes nothing", describe(token.kind));
        }
        ++missing(token.kind);
        token.kind = Error;
        token.is_suspect = true;
    }

    void apply_insertions() {
        std::ranges::stable_sort(insertions_, {}, &Insertion::before);
        std::vector<Token> result;
        result.reserve(tokens_.size() + insertions_.size());
        auto insertion = insertions_.begin();
        for (uint32_t at = 0; at <= count_; ++at) {
            for (; insertion != insertions_.end() && insertion->before == at; ++insertion) {
                result.push_back(insertion->token);
            }
            if (at < count_) result.push_back(tokens_[at]);
        }
        tokens_ = std::move(result);
    }

    struct Line {
        uint32_t first_token;
        uint32_t indent;
    };

    Diagnostics& diagnostics_;
    std::vector<Token>& tokens_;
    uint32_t count_;
    bool is_cut_short_;
    std::vector<Line> lines_;
    std::vector<uint32_t> line_of_;

private:
    struct Insertion {
        uint32_t before;
        Token token;
    };

    static uint32_t indentation(const SourceFile& file, const Token& token) {
        constexpr uint32_t kTabWidth = 4;
        const std::string_view before = file.text.substr(0, token.span.begin - file.first_offset);
        uint32_t width = 0;
        for (const char c : before.substr(before.rfind('\n') + 1)) {
            if (c != ' ' && c != '\t') break;
            width += c == ' ' ? 1 : kTabWidth;
        }
        return width;
    }

    int32_t missing_[3] = {};
    std::vector<Insertion> insertions_;
};

class BraceRepair : Repair {
public:
    BraceRepair(Diagnostics& diagnostics, const SourceFile& file, std::vector<Token>& tokens, bool is_cut_short)
        : Repair(diagnostics, file, tokens, is_cut_short), partner_(count_, kNoToken) {}

    void run() {
        pair_by_counting();
        blocks_.push_back({kNoToken});
        for (uint32_t at = 0; at < count_; ++at) visit(at);
        for (bool is_news = !is_cut_short_; is_in_block(); is_news = false) close_block(count_, is_news);
        apply_insertions();
    }

private:
    struct Block {
        uint32_t opener;
        uint32_t outer_indent = 0;  ///< Of the statement that it belongs to.
        bool is_trusted = true;     ///< The brace that counting pairs it with lines up with it.
        bool is_flat = false;       ///< Its contents are not indented.
        uint32_t statement_indent = 0;
        std::vector<uint32_t> brackets;  ///< Those that are open directly inside it.
    };

    bool is_in_block() const { return blocks_.size() > 1; }

    void pair_by_counting() {
        std::vector<uint32_t> open;
        for (uint32_t at = 0; at < count_; ++at) {
            if (tokens_[at].kind == OpenBrace) open.push_back(at);
            if (tokens_[at].kind != CloseBrace || open.empty()) continue;
            partner_[open.back()] = at;
            open.pop_back();
        }
    }

    void visit(uint32_t at) {
        const TokenKind kind = tokens_[at].kind;
        if (tokens_[at].starts_line) start_line(at);
        if (kind == OpenBrace) {
            open_block(at);
        } else if (kind == CloseBrace) {
            closing_brace(at);
        } else if (is_open(kind)) {
            blocks_.back().brackets.push_back(at);
        } else if (is_close(kind)) {
            closing_bracket(at);
        }
    }

    void start_line(uint32_t at) {
        while (missing(CloseBrace) > 0 && ends_before(blocks_.back(), at)) close_block(at, true);
        Block& block = blocks_.back();
        const TokenKind before = at > 0 ? tokens_[at - 1].kind : Semicolon;
        const bool starts_statement = before == Semicolon || before == OpenBrace || before == CloseBrace ||
                                      (before == Comma && block.brackets.empty());
        if (starts_statement || indent(at) < block.statement_indent) block.statement_indent = indent(at);
    }

    bool ends_before(Block& block, uint32_t at) {
        if (block.is_trusted) return false;
        if (tokens_[at].kind == CloseBrace) return indent(at) < block.outer_indent;
        if (indent(at) > block.outer_indent) return false;
        if (starts_item(tokens_[at].kind)) return true;
        block.is_flat |= at == block.opener + 1 && indent(at) == block.outer_indent;
        return !block.is_flat || indent(at) < block.outer_indent;
    }

    void open_block(uint32_t at) {
        const uint32_t outer = std::min(blocks_.back().statement_indent, indent(at));
        const uint32_t closer = partner_[at];
        const bool is_trusted =
            closer != kNoToken && (share_line(at, closer) || (tokens_[closer].starts_line && indent(closer) >= outer &&
                                                              indent(closer) <= indent(at)));
        blocks_.push_back(
            {.opener = at, .outer_indent = outer, .is_trusted = is_trusted, .statement_indent = indent(at)});
    }

    void close_block(uint32_t before, bool is_news) {
        close(blocks_.back().opener, before, is_news);
        blocks_.pop_back();
    }

    void closing_bracket(uint32_t at) {
        if (blocks_.back().brackets.empty() && is_in_block() && !blocks_.back().is_trusted && missing(CloseBrace) > 0) {
            if (missing(tokens_[at].kind) < 0) {
                replace(blocks_.back().opener, at);
                return blocks_.pop_back();
            }
            if (!blocks_[blocks_.size() - 2].brackets.empty()) close_block(at, true);
        }
        if (!blocks_.back().brackets.empty()) blocks_.back().brackets.pop_back();
    }

    void closing_brace(uint32_t at) {
        Block& block = blocks_.back();
        if (missing(CloseBrace) < 0 && !block.brackets.empty() && !tokens_[at].starts_line &&
            missing(closer_of(tokens_[block.brackets.back()].kind)) > 0) {
            replace(block.brackets.back(), at);
            return block.brackets.pop_back();
        }
        if (is_in_block() && (missing(CloseBrace) >= 0 || !is_too_early(block, at))) return blocks_.pop_back();
        if (!supply_opener(at)) reject(at);
    }

    /// Whether the indentation says that `block` goes on after the brace at `at`.
    bool is_too_early(const Block& block, uint32_t at) const {
        if (block.is_trusted && partner_[block.opener] == at) return false;
        if (tokens_[at].starts_line) return indent(at) > indent(block.opener);
        const uint32_t next_line = line_of_[at] + 1;
        return !share_line(block.opener, at) && next_line < lines_.size() &&
               lines_[next_line].indent > indent(block.opener);
    }

    /// Looks above an unpaired `}` for a line that lines up with it and lacks its `{`.
    bool supply_opener(uint32_t closer) {
        if (!tokens_[closer].starts_line) return false;
        uint32_t line = line_of_[closer];
        while (line > 0 && lines_[line - 1].indent > indent(closer)) --line;
        if (line == 0 || lines_[line - 1].indent != indent(closer)) return false;
        const uint32_t first = lines_[line].first_token;
        const TokenKind before = tokens_[first - 1].kind;
        if (before == Semicolon || before == CloseBrace || before == OpenBrace || before == Error) return false;
        int32_t depth = 0;
        for (uint32_t at = first; at < closer && depth >= 0; ++at) {
            if (tokens_[at].kind == OpenBrace) ++depth;
            if (tokens_[at].kind == CloseBrace) --depth;
        }
        if (depth != 0) return false;
        diagnostics_.report(kUnbalancedDelimiter, gap_before(first), "a `{` is missing here")
            .label(tokens_[closer].span, "this has nothing to close")
            .suggest("open the block", gap_before(first), " {");
        insert(first, OpenBrace);
        ++missing(CloseBrace);
        return true;
    }

    std::vector<uint32_t> partner_;
    std::vector<Block> blocks_;
};

class BracketRepair : Repair {
public:
    BracketRepair(Diagnostics& diagnostics, const SourceFile& file, std::vector<Token>& tokens, bool is_cut_short)
        : Repair(diagnostics, file, tokens, is_cut_short), after_(count_) {}

    void run() {
        for (uint32_t at = 0; at < count_; ++at) {
            after_[at] = at + 1;
            if (is_open(tokens_[at].kind)) open_.push_back(at);
            if (is_close(tokens_[at].kind)) closer(at);
            while (ends_statement_in_parentheses(at)) close_innermost(at);
        }
        while (!open_.empty()) close_innermost(count_);
        apply_insertions();
    }

private:
    /// The closer that the group `outwards` levels out from the innermost waits for.
    TokenKind awaited(size_t outwards = 0) const {
        return outwards < open_.size() ? closer_of(tokens_[open_[open_.size() - 1 - outwards]].kind) : End;
    }

    bool ends_statement_in_parentheses(uint32_t at) const {
        if (tokens_[at].kind != Semicolon || awaited() != CloseParen || at + 1 == count_) return false;
        if (!tokens_[at + 1].starts_line || indent(at + 1) > indent(open_.back()) || tokens_[at + 1].kind == CloseParen)
            return false;
        const size_t outermost = open_.size() - std::min<size_t>(open_.size(), kMaxNesting);
        return std::ranges::none_of(List<uint32_t>(open_).subspan(outermost),
                                    [&](uint32_t opener) { return opens_macro(tokens_, opener); });
    }

    void closer(uint32_t at) {
        const TokenKind kind = tokens_[at].kind;
        while (kind == CloseBrace && !open_.empty() && awaited() != CloseBrace) close_innermost(at);
        if (awaited() != kind) {
            if (open_.empty() || awaited() == CloseBrace || missing(awaited()) <= 0) return reject(at);
            if (awaited(1) == kind && missing(kind) >= 0) {
                close_innermost(at);
            } else {
                replace(open_.back(), at);
            }
        }
        after_[open_.back()] = at + 1;
        open_.pop_back();
    }

    void close_innermost(uint32_t limit) {
        const uint32_t opener = open_.back();
        open_.pop_back();
        uint32_t at = opener + 1;
        while (at < limit && !ends_before(opener, at)) at = after_[at];
        after_[opener] = at;
        // Groups that stop at one place, or at a mistake, share one cause.
        const bool is_known = at == last_stop_ || tokens_[at - 1].kind == Error ||
                              (at < count_ ? is_supplied(tokens_[at]) : is_cut_short_);
        close(opener, at, !is_known);
        last_stop_ = at;
    }

    bool ends_before(uint32_t opener, uint32_t at) const {
        const Token& token = tokens_[at];
        const bool ends_line = at + 1 == count_ || tokens_[at + 1].starts_line;
        if (token.starts_line && indent(at) <= indent(opener)) return true;
        if (token.kind == Semicolon)
            return ends_line || (tokens_[opener].kind == OpenParen && !opens_macro(tokens_, opener));
        if (token.kind == OpenBrace) {
            // A block that is not followed by more of the group is the body of a function or an `if`.
            const TokenKind next = after_[at] < count_ ? tokens_[after_[at]].kind : End;
            return next != Semicolon && next != Comma && next != Dot;
        }
        if (opens_macro(tokens_, opener)) return false;
        return token.kind == Arrow || token.kind == FatArrow || (token.kind == Equal && share_line(opener, at));
    }

    std::vector<uint32_t> open_;
    std::vector<uint32_t> after_;  ///< For each token, where its next sibling is.
    uint32_t last_stop_ = kNoToken;
};

}  // namespace

void repair_delimiters(Diagnostics& diagnostics, const SourceFile& file, std::vector<Token>& tokens,
                       bool is_cut_short) {
    BraceRepair(diagnostics, file, tokens, is_cut_short).run();
    BracketRepair(diagnostics, file, tokens, is_cut_short).run();
}

}  // namespace umber::syntax
