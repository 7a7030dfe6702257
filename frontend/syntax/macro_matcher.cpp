#include "frontend/syntax/macro_matcher.h"

#include "frontend/syntax/parser.h"

namespace umber::syntax {
namespace {

using enum TokenKind;
using Op = MatchStep::Op;

/// How many tokens the literal at the front takes; 0 if there is none.
size_t literal_length(List<Token> tokens) {
    const size_t sign = kind_at(tokens, 0) == Minus ? 1 : 0;
    const TokenKind kind = kind_at(tokens, sign);
    if (is_literal(kind)) return sign + 1;
    if (kind == LiteralFragment) return skip_tree(tokens, sign);
    const size_t last = sign + (kind_at(tokens, sign + 1) == Minus ? 2 : 1);
    const bool wraps_literal =
        kind == ExprFragment && is_literal(kind_at(tokens, last)) && kind_at(tokens, last + 1) == CloseFragment;
    return wraps_literal ? last + 2 : 0;
}

/// Rust's rules for whether a fragment is worth trying, which decide between rules and between ways through one.
bool may_start(Fragment fragment, List<Token> tokens) {
    const TokenKind kind = kind_at(tokens, 0);
    const bool is_word = kind == Ident || is_keyword(kind);
    const bool is_expr = can_start_expr(kind) && kind != Tilde && kind != TypeFragment;
    switch (fragment) {
        case Fragment::Block: return kind == OpenBrace || kind == BlockFragment;
        case Fragment::Expr: return is_expr;
        case Fragment::Expr2021: return is_expr && kind != Underscore && kind != Const;
        case Fragment::Ident: return is_word;
        case Fragment::Lifetime: return kind == Lifetime;
        case Fragment::Literal: return literal_length(tokens) != 0;
        case Fragment::Meta: return is_word || kind == MetaFragment || kind == PathFragment;
        case Fragment::Path: return is_word || kind == ColonColon || kind == PathFragment || kind == TypeFragment;
        case Fragment::Pattern: return can_start_pattern(kind) || kind == Or;
        case Fragment::PatternParam: return can_start_pattern(kind);
        case Fragment::Type: return can_start_type(kind);
        case Fragment::Visibility:
            return is_word || kind == Comma || kind == Lifetime || can_start_type(kind) ||
                   (is_open(kind) && kind != OpenBrace);
        case Fragment::Item:
        case Fragment::Statement:
        case Fragment::Tree: return !is_close(kind);
    }
    return false;
}

/// The length of a fragment that needs no parser; 0 if this one does.
size_t obvious_length(Fragment fragment, List<Token> tokens) {
    if (fragment == Fragment::Literal) return literal_length(tokens);
    if (fragment == Fragment::Ident || fragment == Fragment::Lifetime || fragment == Fragment::Tree) {
        return skip_tree(tokens, 0);
    }
    const TokenKind kind = tokens[0].kind;
    const bool is_expr = fragment == Fragment::Expr && (kind == Ident || kind == ExprFragment || is_literal(kind));
    const bool is_type = fragment == Fragment::Type && (kind == Ident || kind == TypeFragment);
    if (!is_expr && !is_type) return 0;
    const size_t length = skip_tree(tokens, 0);
    const TokenKind next = kind_at(tokens, length);
    return next == Comma || next == Semicolon || next == FatArrow || is_close(next) ? length : 0;
}

void parse_fragment(Parser& parser, Fragment fragment) {
    Parser::StmtList statements;
    switch (fragment) {
        case Fragment::Block: parser.block(); break;
        case Fragment::Item: parser.item(ItemPlace::Unknown); break;
        case Fragment::Meta: parser.attribute_contents(); break;
        case Fragment::Path: parser.path(PathStyle::Type); break;
        case Fragment::Pattern: parser.pattern(); break;
        case Fragment::PatternParam: parser.pattern_without_alternatives(); break;
        case Fragment::Statement: parser.statement(statements, false); break;
        case Fragment::Type: parser.type(); break;
        case Fragment::Visibility: parser.visibility(); break;
        default: parser.attributed_expr(); break;
    }
}

}  // namespace

bool MacroMatcher::match(const MacroRule& rule, List<Token> input) {
    rule_ = &rule;
    input_ = input;
    position_ = 0;
    events_.clear();
    if (visited_in_round_.size() < rule.matcher.size()) visited_in_round_.resize(rule.matcher.size());
    moving_ = {{0, kNoEvent}};
    for (;;) {
        settle();
        if (steps_taken_ > kMaxMatchSteps) return fail(Mismatch::Reason::OutOfSteps, {}, position_);
        for (size_t i = 0; position_ == input_.size() && i < waiting_.size(); ++i) {
            if (rule.matcher[waiting_[i].step].op != Op::Accept) continue;
            collect(waiting_[i].last_event);
            return true;
        }
        if (!advance()) return false;
    }
}

/// Runs each thread until it needs input. Of those that meet, the one that repeats more eagerly survives.
void MacroMatcher::settle() {
    ++round_;
    waiting_.clear();
    std::ranges::reverse(moving_);
    while (!moving_.empty()) {
        const auto [at, last_event] = moving_.back();
        moving_.pop_back();
        ++steps_taken_;
        if (std::exchange(visited_in_round_[at], round_) == round_) continue;
        const MatchStep& step = rule_->matcher[at];
        switch (step.op) {
            case Op::Enter:
            case Op::Iterate: moving_.push_back({at + 1, record({last_event, at})}); break;
            case Op::Fork: moving_.insert(moving_.end(), {{step.target, last_event}, {at + 1, last_event}}); break;
            case Op::Jump: moving_.push_back({step.target, last_event}); break;
            default: waiting_.push_back({at, last_event}); break;
        }
    }
}

/// Takes one token, or one fragment.
bool MacroMatcher::advance() {
    const List<Token> rest = input_.subspan(position_);
    capturing_.clear();
    for (const Thread thread : waiting_) {
        const MatchStep& step = rule_->matcher[thread.step];
        if (step.op == Op::Token && !rest.empty() && is_same_token(step.token, rest[0])) {
            moving_.push_back({thread.step + 1, thread.last_event});
        } else if (step.op == Op::Capture && may_start(rule_->variables[step.index].fragment, rest)) {
            capturing_.push_back(thread);
        }
    }
    if (capturing_.empty()) {
        if (moving_.empty()) return fail(Mismatch::Reason::Unexpected, waiting_, position_);
        ++position_;
        return true;
    }
    if (capturing_.size() == 1 && moving_.empty()) return capture(capturing_[0]);
    for (const Thread thread : moving_) capturing_.push_back({thread.step - 1, thread.last_event});
    return fail(Mismatch::Reason::Ambiguous, capturing_, position_);
}

bool MacroMatcher::capture(Thread thread) {
    const Fragment fragment = rule_->variables[rule_->matcher[thread.step].index].fragment;
    const List<Token> rest = input_.subspan(position_);
    size_t length = obvious_length(fragment, rest);
    steps_taken_ += length / 4;
    if (length == 0) {
        constexpr uint64_t kStepsPerParsedToken = 4;
        Context scratch{context_.sources, context_.symbols, scratch_arena_, scratch_diagnostics_};
        const uint32_t errors_before = scratch_diagnostics_.error_count();
        Parser parser(scratch, rest, rest.back().span);
        parse_fragment(parser, fragment);
        length = parser.position();
        steps_taken_ += kStepsPerParsedToken * length;
        if (scratch_diagnostics_.error_count() != errors_before) {
            return fail(Mismatch::Reason::BadFragment, capturing_, position_ + length);
        }
        if (length < rest.size() && parser.current().span != rest[length].span) {
            split_token(position_ + length++, parser.current());
        }
    }
    const auto begin = static_cast<uint32_t>(std::exchange(position_, position_ + length));
    moving_.push_back(
        {thread.step + 1, record({thread.last_event, thread.step, begin, static_cast<uint32_t>(position_)})});
    return true;
}

/// A type took the first `>` of `>>`, `>=` or `>>=`, or both of the last.
void MacroMatcher::split_token(size_t at, const Token& second_part) {
    const std::span<Token> tokens = scratch_arena_.make_array<Token>(input_.size() + 1);
    std::ranges::copy(input_.first(at + 1), tokens.begin());
    std::ranges::copy(input_.subspan(at), tokens.subspan(at + 1).begin());
    Token& first_part = tokens[at];
    first_part.span.end = second_part.span.begin;
    first_part.kind = first_part.span.end - first_part.span.begin == 1 ? Greater : ShiftRight;
    tokens[at + 1] = second_part;
    steps_taken_ += tokens.size();
    input_ = tokens;
}

bool MacroMatcher::fail(Mismatch::Reason reason, const std::vector<Thread>& threads, size_t progress) {
    mismatch_.reason = reason;
    mismatch_.rest = input_.subspan(position_);
    mismatch_.progress = progress;
    mismatch_.rule = rule_;
    mismatch_.steps.clear();
    for (const Thread thread : threads) mismatch_.steps.push_back(thread.step);
    return false;
}

bool MacroMatcher::is_same_token(const Token& first, const Token& second) const {
    if (first.kind != second.kind || first.symbol != second.symbol) return false;
    if (is_open(first.kind)) return is_delimiter_open(first.kind);
    return !is_literal(first.kind) || context_.sources.text(first.span) == context_.sources.text(second.span);
}

uint32_t MacroMatcher::record(Event event) {
    events_.push_back(event);
    return size32(events_) - 1;
}

void MacroMatcher::collect(uint32_t last_event) {
    // Reversing the links gives the winner's events in order.
    uint32_t first_event = kNoEvent;
    while (last_event != kNoEvent) {
        const uint32_t earlier = std::exchange(events_[last_event].previous, first_event);
        first_event = std::exchange(last_event, earlier);
    }
    captures_.tokens.resize(std::max(captures_.tokens.size(), rule_->variables.size()));
    for (size_t i = 0; i < rule_->variables.size(); ++i) captures_.tokens[i].clear();
    captures_.first_iterations.assign(rule_->repetition_count, {0});
    steps_taken_ += rule_->variables.size() + rule_->repetition_count;
    for (uint32_t at = first_event; at != kNoEvent; at = events_[at].previous) {
        const Event& event = events_[at];
        const MatchStep& step = rule_->matcher[event.step];
        if (step.op == Op::Capture) {
            captures_.tokens[step.index].push_back(input_.subspan(event.begin, event.end - event.begin));
            continue;
        }
        std::vector<uint32_t>& firsts = captures_.first_iterations[step.index];
        if (step.op == Op::Enter) firsts.push_back(firsts.back());
        if (step.op == Op::Iterate) ++firsts.back();
    }
}

void MacroMatcher::report_bad_fragment(Fragment fragment, List<Token> tokens, Span end) {
    Parser parser(context_, tokens, end);
    parse_fragment(parser, fragment);
}

}  // namespace umber::syntax
