#include "frontend/syntax/macro_definition.h"

#include <algorithm>

#include "frontend/syntax/codes.h"
#include "frontend/syntax/limits.h"
#include "frontend/syntax/symbols.h"

namespace umber::syntax {
namespace {

using enum TokenKind;

constexpr std::string_view kFragmentNames[] = {"block",    "expr",    "expr_2021", "ident", "item",
                                               "lifetime", "literal", "meta",      "pat",   "pat_param",
                                               "path",     "stmt",    "tt",        "ty",    "vis"};

/// The parts of `$( contents ) separator operator`.
struct Repetition {
    List<Token> contents;
    const Token* separator = nullptr;
    TokenKind op = Star;
    size_t length = 0;  ///< In tokens, from the `$`.
};

bool is_repetition_operator(TokenKind kind) { return kind == Star || kind == Plus || kind == Question; }
bool is_name(TokenKind kind) { return kind == Ident || is_keyword(kind); }

/// The tokens between the delimiters of the group at `at`.
List<Token> contents_of(List<Token> tokens, size_t at) {
    return tokens.subspan(at + 1, skip_tree(tokens, at) - at - 2);
}

class RuleCompiler {
public:
    explicit RuleCompiler(Context& context) : context_(context) {}

    std::optional<MacroRule> compile(List<Token> matcher, Span matcher_end, List<Token> body) {
        compile_matcher(matcher);
        rule_.matcher.push_back({.op = MatchStep::Op::Accept, .token = {.span = matcher_end}});
        if (!is_valid_) return std::nullopt;
        defines_macros_ = std::ranges::any_of(body, [&](const Token& token) {
            return token.kind == Ident && context_.symbols.text(token.symbol) == "macro_rules";
        });
        compile_body(body);
        return is_valid_ ? std::optional(std::move(rule_)) : std::nullopt;
    }

private:
    Diagnostic& fail(Span span, std::string message) {
        is_valid_ = false;
        return context_.diagnostics.report(kMalformedMacro, span, std::move(message));
    }

    /// A variable may be named like a keyword: `$type`.
    static uint64_t key_of(const Token& name) { return pair_key(static_cast<uint32_t>(name.kind), name.symbol.index); }
    std::string_view text(const Token& token) const { return context_.sources.text(token.span); }

    std::optional<Repetition> read_repetition(List<Token> tokens) {
        Repetition repetition{contents_of(tokens, 1)};
        size_t at = skip_tree(tokens, 1);
        const Span closer = tokens[at - 1].span;
        const TokenKind next = kind_at(tokens, at);
        if (!is_repetition_operator(next) && !is_open(next) && !is_close(next)) repetition.separator = &tokens[at++];
        repetition.op = kind_at(tokens, at);
        repetition.length = at + 1;
        if (!is_repetition_operator(repetition.op)) {
            fail(closer, "expected `*`, `+` or `?` after this repetition")
                .help("a separator may come first: `$(...),*`");
        } else if (repetition.op == Question && repetition.separator != nullptr) {
            fail(repetition.separator->span, "a repetition with `?` cannot have a separator");
        } else if (repetition.contents.empty()) {
            fail(closer, "this repetition is empty");
        } else if (open_repetitions_.size() == kMaxNesting) {
            fail(closer, format("repetitions are nested more than {} deep", kMaxNesting));
        } else {
            return repetition;
        }
        return std::nullopt;
    }

    void compile_matcher(List<Token> tokens) {
        while (!tokens.empty() && is_valid_) {
            size_t length = 1;
            if (tokens[0].kind == Dollar && kind_at(tokens, 1) == OpenParen) {
                length = match_repetition(tokens);
            } else if (tokens[0].kind == Dollar && is_name(kind_at(tokens, 1))) {
                length = match_variable(tokens);
            } else {
                rule_.matcher.push_back({MatchStep::Op::Token, tokens[0]});
            }
            tokens = tokens.subspan(length);
        }
    }

    size_t match_repetition(List<Token> tokens) {
        using Op = MatchStep::Op;
        const std::optional<Repetition> repetition = read_repetition(tokens);
        if (!repetition) return 1;
        std::vector<MatchStep>& steps = rule_.matcher;
        const uint32_t index = rule_.repetition_count++;
        steps.push_back({Op::Enter, {}, index});
        const uint32_t bypass = size32(steps);
        if (repetition->op != Plus) steps.push_back({Op::Fork});
        const uint32_t top = size32(steps);
        steps.push_back({Op::Iterate, {}, index});
        open_repetitions_.push_back(index);
        compile_matcher(repetition->contents);
        open_repetitions_.pop_back();
        if (repetition->op != Question) {
            const uint32_t exit = size32(steps);
            steps.push_back({Op::Fork});
            if (repetition->separator != nullptr) steps.push_back({Op::Token, *repetition->separator});
            steps.push_back({.op = Op::Jump, .target = top});
            steps[exit].target = size32(steps);
        }
        if (repetition->op != Plus) steps[bypass].target = size32(steps);
        return repetition->length;
    }

    size_t match_variable(List<Token> tokens) {
        constexpr std::string_view kKinds =
            "the kinds are `expr`, `ty`, `ident`, `pat`, `pat_param`, `stmt`, `block`, `item`, `literal`, `tt`, "
            "`path`, `meta`, `vis` and `lifetime`";
        const Token& name = tokens[1];
        if (kind_at(tokens, 2) != Colon || !is_name(kind_at(tokens, 3))) {
            fail(name.span, format("`${0}` needs a kind of fragment, as in `${0}:expr`", text(name)))
                .note(std::string(kKinds));
            return 1;
        }
        const std::string_view* found = std::ranges::find(kFragmentNames, context_.symbols.text(tokens[3].symbol));
        if (found == std::end(kFragmentNames)) {
            fail(tokens[3].span, format("`{}` is not a kind of fragment", text(tokens[3]))).note(std::string(kKinds));
        } else if (const uint32_t* earlier = variables_.find(key_of(name))) {
            fail(name.span, format("`${}` is declared twice in this rule", text(name)))
                .label(rule_.variables[*earlier].name.span, "first declared here");
        } else {
            const uint32_t index = variables_[key_of(name)] = size32(rule_.variables);
            rule_.variables.push_back({name, static_cast<Fragment>(found - kFragmentNames), open_repetitions_});
            const Span span = context_.sources.join(tokens[0].span, tokens[3].span);
            rule_.matcher.push_back({MatchStep::Op::Capture, {.span = span}, index});
        }
        return 4;
    }

    /// Adds a step, and widens the piece that holds its token.
    uint32_t emit(BodyStep::Op op, const Token& token, uint32_t index = 0) {
        const ExpansionId origin = context_.sources.expansion_of(token.span);
        const uint64_t key = origin ? origin.index : pair_key(1, context_.sources.file_of(token.span)->first_offset);
        uint32_t& piece_number = piece_numbers_[key];
        if (piece_number == 0) {
            rule_.pieces.push_back(token.span);
            piece_number = size32(rule_.pieces);
        }
        Span& piece = rule_.pieces[piece_number - 1];
        piece = {std::min(piece.begin, token.span.begin), std::max(piece.end, token.span.end)};
        rule_.body.push_back({op, token, piece_number - 1, index});
        return size32(rule_.body) - 1;
    }

    void compile_body(List<Token> tokens) {
        while (!tokens.empty() && is_valid_) {
            size_t length = 0;
            if (tokens[0].kind == Dollar && kind_at(tokens, 1) == OpenParen) length = body_repetition(tokens);
            if (tokens[0].kind == Dollar && is_name(kind_at(tokens, 1))) length = body_variable(tokens[0], tokens[1]);
            if (length == 0) emit(BodyStep::Op::Token, tokens[length++]);
            tokens = tokens.subspan(length);
        }
    }

    // These two give the number of tokens that they took. A `$` that they leave belongs to a macro in the body.

    size_t body_variable(const Token& dollar, const Token& name) {
        Token token = name;
        token.starts_line = dollar.starts_line;
        if (name.symbol == sym::kCrate) {
            emit(BodyStep::Op::Token, token);
            return 2;
        }
        const uint32_t* index = variables_.find(key_of(name));
        if (index == nullptr) {
            if (!defines_macros_) fail(name.span, format("this rule's matcher declares no `${}`", text(name)));
            return 0;
        }
        if (rule_.variables[*index].repetitions.size() > open_repetitions_.size()) {
            fail(name.span, format("`${}` is still repeating here", text(name)))
                .label(rule_.variables[*index].name.span, "declared in a repetition")
                .help(format("use it inside as many repetitions as it was declared in: `$(${})*`", text(name)));
        }
        if (dollar.span.end == name.span.begin) token.span.begin = dollar.span.begin;
        emit(BodyStep::Op::Substitute, token, *index);
        return 2;
    }

    size_t body_repetition(List<Token> tokens) {
        using Op = BodyStep::Op;
        std::vector<uint32_t> drivers = drivers_in(contents_of(tokens, 1));
        if (drivers.empty() && defines_macros_) return 0;
        const std::optional<Repetition> repetition = read_repetition(tokens);
        if (!repetition) return 1;
        const bool is_driven = !drivers.empty();
        const uint32_t top = emit(Op::Repeat, tokens[0], size32(rule_.drivers));
        open_repetitions_.push_back(size32(rule_.drivers));
        rule_.drivers.push_back(std::move(drivers));
        compile_body(repetition->contents);
        open_repetitions_.pop_back();
        if (!is_driven && is_valid_) {
            fail(tokens[0].span, "nothing in this repetition repeats")
                .help("it needs a variable that the matcher declares in a repetition as deep as this one");
        }
        const uint32_t again = emit(Op::Again, tokens[0]);
        if (repetition->separator != nullptr) emit(Op::Token, *repetition->separator);
        const uint32_t jump = emit(Op::Jump, tokens[0]);
        rule_.body[jump].target = top + 1;
        rule_.body[top].target = rule_.body[again].target = jump + 1;
        return repetition->length;
    }

    std::vector<uint32_t> drivers_in(List<Token> tokens) const {
        std::vector<uint32_t> drivers;
        for (size_t at = 0; at + 1 < tokens.size(); ++at) {
            const uint32_t* index = tokens[at].kind == Dollar ? variables_.find(key_of(tokens[at + 1])) : nullptr;
            if (index != nullptr && rule_.variables[*index].repetitions.size() > open_repetitions_.size()) {
                drivers.push_back(*index);
            }
        }
        return drivers;
    }

    Context& context_;
    MacroRule rule_;
    WordMap<uint32_t> variables_;
    WordMap<uint32_t> piece_numbers_;  ///< From 1, by the expansion or file that a token came from.
    std::vector<uint32_t> open_repetitions_;
    bool defines_macros_ = false;
    bool is_valid_ = true;
};

}  // namespace

std::string_view spelling(Fragment fragment) { return kFragmentNames[static_cast<size_t>(fragment)]; }

std::optional<std::vector<MacroRule>> compile_macro(Context& context, const ast::MacroRulesItem& macro) {
    const List<Token> tokens = macro.tokens;
    if (std::ranges::any_of(tokens, [](const Token& token) { return token.is_suspect; })) return std::nullopt;
    const auto expected = [&](size_t at, std::string_view what) {
        const Span span = tokens.empty() ? macro.name.span : tokens[std::min(at, tokens.size() - 1)].span;
        const std::string found = at < tokens.size() ? describe(tokens[at], context.sources) : "the end of the macro";
        context.diagnostics.report(kMalformedMacro, span, "expected {}, found {}", what, found)
            .help("a macro is a list of rules like `($x:expr) => { $x * 2 };`");
        return std::nullopt;
    };
    std::vector<MacroRule> rules;
    bool is_valid = true;
    size_t at = 0;
    do {
        if (!is_delimiter_open(kind_at(tokens, at))) return expected(at, "a rule's matcher in parentheses");
        const size_t arrow = skip_tree(tokens, at);
        if (kind_at(tokens, arrow) != FatArrow) return expected(arrow, "`=>`");
        if (!is_delimiter_open(kind_at(tokens, arrow + 1))) return expected(arrow + 1, "a rule's body in braces");
        std::optional<MacroRule> rule = RuleCompiler(context).compile(contents_of(tokens, at), tokens[arrow - 1].span,
                                                                      contents_of(tokens, arrow + 1));
        is_valid &= rule.has_value();
        if (rule) rules.push_back(std::move(*rule));
        at = skip_tree(tokens, arrow + 1);
        if (at < tokens.size() && tokens[at++].kind != Semicolon) return expected(at - 1, "`;` between rules");
    } while (at < tokens.size());
    return is_valid ? std::optional(std::move(rules)) : std::nullopt;
}

}  // namespace umber::syntax
