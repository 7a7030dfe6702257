#include "frontend/ide/completion.h"

#include <algorithm>

namespace umber::ide {
namespace {

constexpr std::string_view kCursorWord = "umber_cursor_";
constexpr std::string_view kItemKeywords =
    "const, enum, export, fn, impl, macro_rules!, mod, pub, struct, trait, type, use";
constexpr std::string_view kStatementKeywords = "let, shared, else, const, enum, fn, impl, struct, type, use";
constexpr std::string_view kValueKeywords = "break, continue, false, for, if, loop, match, move, return, true, while";

void add_words(Candidates& candidates, std::string_view words, Role role) {
    for (size_t start = 0, end = 0; start < words.size(); start = end + 2) {
        end = std::min(words.find(", ", start), words.size());
        candidates.list.push_back({std::string(words.substr(start, end - start)), role});
    }
}

Candidates keywords(std::string_view words) {
    Candidates candidates;
    add_words(candidates, words, Role::Keyword);
    return candidates;
}

/// What the tokens before a word say about it.
class WordContext {
public:
    WordContext(const Lexemes& lexemes, TextRange word)
        : lexemes_(lexemes), word_(word), index_(lexemes.index_at(word.begin)), open_(lexemes.open_before(index_)) {}

    /// Nothing if it takes the checker to tell.
    std::optional<Candidates> obvious_candidates() const {
        using enum TokenKind;
        const bool is_in_token = lexemes_[index_].range.begin < word_.begin && index_ < lexemes_.size();
        const bool follows_number = (before(1) == Integer || before(1) == Float) && touches_previous();
        const bool is_new_name = before(1) == Fn || before(1) == Struct || before(1) == Enum || before(1) == Mod ||
                                 before(1) == Trait || before(1) == Type || before(1) == Const;
        if (is_in_token || follows_number || is_new_name) return Candidates();
        if (!open_.empty() && lexemes_.opens_attribute(open_.back())) return attributes(attribute_sites());
        if (open_.size() > 1 && lexemes_.opens_attribute(open_[open_.size() - 2]))
            return attribute_arguments(lexemes_.text(open_.back() - 1));
        if (starts_statement() && is_among_items()) return keywords(kItemKeywords);
        if (before(1) == Ident || before(1) == CloseParen || before(1) == CloseBracket || is_literal(before(1))) {
            if (!starts_line() && !starts_statement()) return keywords("as, else, for, if, in, where");
        }
        return std::nullopt;
    }

    bool is_import() const {
        using enum TokenKind;
        size_t back = 1;
        while (std::ranges::count(std::array{Ident, ColonColon, Comma, OpenBrace, CloseBrace, As, Star}, before(back)))
            ++back;
        return before(back) == Use;
    }

    /// The `>` that would end the generic lists around the word, if that is what each `<` before it starts.
    std::string angle_closers() const {
        using enum TokenKind;
        std::string closers;
        size_t closed = 0;
        for (size_t at = index_ - 1; at < index_ && (open_.empty() || at > open_.back()); --at) {
            const TokenKind kind = lexemes_.kind(at);
            if (kind == Semicolon || kind == CloseBrace) break;
            closed += kind == Greater ? 1U : kind == ShiftRight ? 2U : 0U;
            if (kind == Less && closed == 0) closers += '>';
            if (kind == Less && closed != 0) --closed;
        }
        return closers;
    }

    void add_keywords(Candidates& candidates, const sema::Search& search) const {
        if (search.kind != sema::Search::Kind::Scope || is_import() || search.space == sema::Namespace::Macro) return;
        if (before(1) == TokenKind::And) add_words(candidates, "mut", Role::Keyword);
        if (search.space == sema::Namespace::Type) return add_words(candidates, "impl", Role::Keyword);
        add_words(candidates, kValueKeywords, Role::Keyword);
        if (starts_statement()) add_words(candidates, kStatementKeywords, Role::Keyword);
        if (before(1) == TokenKind::If || before(1) == TokenKind::While) add_words(candidates, "let", Role::Keyword);
    }

    /// Takes out the fields that the literal or pattern has already.
    void remove_given_fields(Candidates& candidates) const {
        size_t depth = 0;
        for (size_t at = open_.empty() ? lexemes_.size() : open_.back() + 1; at < lexemes_.size(); ++at) {
            if (is_delimiter_open(lexemes_.kind(at))) ++depth;
            if (is_close(lexemes_.kind(at)) && depth-- == 0) return;
            const bool starts_field = at == open_.back() + 1 || lexemes_.kind(at - 1) == TokenKind::Comma;
            if (depth != 0 || !starts_field || lexemes_[at].range == word_) continue;
            std::erase_if(candidates.list, [&](const Candidate& field) { return field.name == lexemes_.text(at); });
        }
    }

private:
    TokenKind before(size_t count) const { return lexemes_.kind(index_ - count); }
    bool touches_previous() const { return lexemes_[index_ - 1].range.end == word_.begin; }
    bool starts_line() const {
        const uint32_t previous = lexemes_[index_ - 1].range.end;
        return lexemes_.source().substr(previous, word_.begin - previous).find('\n') != std::string_view::npos;
    }

    bool starts_statement() const {
        using enum TokenKind;
        if (before(1) == CloseBracket) return lexemes_.opens_attribute(innermost_open_before(index_ - 1));
        return std::ranges::count(std::array{End, Semicolon, OpenBrace, CloseBrace, Pub}, before(1)) != 0;
    }

    size_t innermost_open_before(size_t index) const {
        const std::vector<size_t> open = lexemes_.open_before(index);
        return open.empty() ? SIZE_MAX : open.back();
    }

    /// Whether the word stands directly in a file, or in the braces of a module, an impl or a trait.
    bool is_among_items() const {
        using enum TokenKind;
        return open_.empty() || std::ranges::count(std::array{Mod, Impl, Trait}, keyword_of_braces(open_.back())) != 0;
    }

    /// The keyword of the item whose braces open here, or `End`.
    TokenKind keyword_of_braces(size_t open) const {
        using enum TokenKind;
        TokenKind first_keyword = End;
        for (size_t at = open - 1;; --at) {
            const TokenKind kind = lexemes_.kind(at);
            if (kind == End || kind == OpenBrace || kind == CloseBrace) break;
            if (kind == Semicolon && lexemes_.kind(at + 2) != CloseBracket) break;
            if (std::ranges::count(std::array{Mod, Impl, Trait, Fn, Struct, Enum}, kind) != 0) first_keyword = kind;
        }
        return first_keyword;
    }

    /// What the attribute that holds the word could be standing on.
    uint16_t attribute_sites() const {
        using enum TokenKind;
        using namespace sema;
        constexpr uint16_t kOnItem = kOnFunction | kOnConst | kOnType | kOnModule | kOnMacro | kOnOther;
        if (open_.size() == 1) return kOnItem;
        const size_t outer = open_[open_.size() - 2];
        if (lexemes_.kind(outer) == OpenParen) return kOnParam | kOnField;
        const TokenKind keyword = keyword_of_braces(outer);
        if (keyword == Struct) return kOnField;
        if (keyword == Enum) return kOnVariant;
        return keyword == End || keyword == Fn ? kOnItem | kOnStatement : kOnItem;
    }

    static Candidates attributes(uint16_t sites) {
        Candidates candidates;
        for (const sema::AttributeRule& rule : sema::attribute_rules()) {
            const bool is_listed = std::ranges::count(candidates.list, rule.name, &Candidate::name) != 0;
            if (is_listed || (rule.sites & sites) == 0 || rule.name.find('.') != std::string_view::npos) continue;
            candidates.list.push_back({std::string(rule.name), Role::Attribute,
                                       format("#[{}{}]", rule.name, rule.fewest_arguments > 0 ? "(...)" : "")});
        }
        return candidates;
    }

    static std::optional<Candidates> attribute_arguments(std::string_view name) {
        Candidates candidates;
        const List<sema::AttributeRule> rules = sema::attribute_rules();
        if (const auto rule = std::ranges::find(rules, name, &sema::AttributeRule::name); rule != rules.end())
            add_words(candidates, rule->words, Role::Attribute);
        if (name == "allow" || name == "expect" || name == "warn" || name == "deny" || name == "forbid") {
            for (const std::string_view lint : sema::lint_names()) add_words(candidates, lint, Role::Attribute);
        }
        return candidates.list.empty() ? std::nullopt : std::optional(std::move(candidates));
    }

    const Lexemes& lexemes_;
    TextRange word_;
    size_t index_;
    std::vector<size_t> open_;
};

class CursorWatcher : public sema::Observer {
public:
    CursorWatcher(sema::Program& program, const WordContext& context, std::string_view typed,
                  std::optional<Candidates>& result)
        : program_(program), context_(context), typed_(typed), result_(result) {}

    void searched(const sema::Search& search) override {
        if (program_.text(search.name.name) != kCursorWord) return;
        program_.observer = nullptr;
        Candidates found = candidates_for(program_, search, typed_, context_.is_import());
        context_.add_keywords(found, search);
        if (search.kind == sema::Search::Kind::Field) context_.remove_given_fields(found);
        finish(std::move(found));
    }

    /// The name of a new variable is the programmer's to make up.
    void checked(List<sema::Expr*> /*exprs*/, List<sema::Pattern*> patterns) override {
        for (const sema::Pattern* pattern : patterns) {
            if (pattern->local != nullptr && program_.text(pattern->local->name) == kCursorWord)
                finish(keywords("mut, ref"));
        }
    }

private:
    [[noreturn]] void finish(Candidates found) {
        result_ = std::move(found);
        throw StopChecking();
    }

    sema::Program& program_;
    const WordContext& context_;
    std::string_view typed_;
    std::optional<Candidates>& result_;
};

}  // namespace

TextRange word_at(const Lexemes& lexemes, uint32_t cursor) {
    for (const size_t at : {lexemes.index_at(cursor) - 1, lexemes.index_at(cursor)}) {
        const auto [kind, range] = lexemes[at];
        const bool is_word = kind == TokenKind::Ident || is_keyword(kind) || kind == TokenKind::Underscore;
        if (is_word && range.begin <= cursor && cursor <= range.end) return range;
    }
    return {cursor, cursor};
}

std::optional<Candidates> complete(const Lexemes& lexemes, uint32_t cursor, const Reanalyse& reanalyse) {
    if (lexemes.is_in_prose(cursor)) return Candidates();
    const TextRange word = word_at(lexemes, cursor);
    const WordContext context(lexemes, word);
    std::optional<Candidates> result = context.obvious_candidates();
    if (result) return result;
    const std::string_view typed = lexemes.source().substr(word.begin, cursor - word.begin);
    const auto watch = [&](sema::Program& program) {
        return std::make_unique<CursorWatcher>(program, context, typed, result);
    };
    std::vector<std::string> endings{""};
    if (const std::string closers = context.angle_closers(); !closers.empty()) endings = {"", closers, closers + "()"};
    for (const std::string& ending : endings) {
        for (const std::string& text : finished_texts(lexemes, word, std::string(kCursorWord) + ending)) {
            reanalyse(text, watch);
            if (result) return result;
        }
    }
    return result;
}

}  // namespace umber::ide
