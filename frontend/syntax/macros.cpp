#include "frontend/syntax/macros.h"

#include <algorithm>
#include <deque>

#include "frontend/syntax/codes.h"
#include "frontend/syntax/limits.h"
#include "frontend/syntax/macro_transcriber.h"

namespace umber::syntax {

struct MacroExpander::State {
    /// Empty once the macro has been reported as malformed or as recursing without end.
    using Rules = std::optional<std::vector<MacroRule>>;

    explicit State(Context& outer) : context(outer), matcher(context) {}

    Rules& rules_of(const ast::MacroRulesItem& macro) {
        Rules*& known = by_address[reinterpret_cast<uintptr_t>(&macro)];
        if (known == nullptr) known = &definitions.emplace_back(compile_macro(context, macro));
        return *known;
    }

    std::string_view name_of(const ast::MacroRulesItem& macro) const { return context.symbols.text(macro.name.name); }

    /// A macro that builds its calls from its arguments escapes this, but not the parser's limit on depth.
    bool is_too_deep(const ast::MacroCall& call) const {
        uint32_t depth = 0;
        for (ExpansionId id = context.sources.expansion_of(call.span); id; ++depth) {
            id = context.sources.expansion_of(context.sources[id].call_site);
        }
        return depth >= kMaxExpansionDepth;
    }

    void report_too_large(const ast::MacroRulesItem& macro, const ast::MacroCall& call) {
        budget = -1;
        context.diagnostics
            .report(kMacroLimit, call.span, "macros grow too large while expanding `{}!`", name_of(macro))
            .note(format("together they may produce {} tokens and take {} steps to match", kMaxExpandedTokens,
                         kMaxMatchSteps))
            .help("use a loop, a generic function or a `const` table instead");
    }

    std::string describe_step(const MacroRule& rule, uint32_t at) const {
        const MatchStep& step = rule.matcher[at];
        if (step.op == MatchStep::Op::Accept) return "the end of the call";
        if (step.op == MatchStep::Op::Token) return describe(step.token, context.sources);
        const MacroVariable& variable = rule.variables[step.index];
        return format("`${}:{}`", context.sources.text(variable.name.span), spelling(variable.fragment));
    }

    std::string describe_steps(const Mismatch& mismatch) const {
        constexpr size_t kMostListed = 4;
        std::vector<std::string> choices;
        for (size_t i = 0; i < mismatch.steps.size() && choices.size() < kMostListed; ++i) {
            std::string choice = describe_step(*mismatch.rule, mismatch.steps[i]);
            if (std::ranges::find(choices, choice) == choices.end()) choices.push_back(std::move(choice));
        }
        std::string text = choices[0];
        for (size_t i = 1; i < choices.size(); ++i) text += (i + 1 < choices.size() ? ", " : " or ") + choices[i];
        return text;
    }

    void report_mismatch(const ast::MacroRulesItem& macro, const ast::MacroCall& call, const Mismatch& mismatch) {
        if (mismatch.reason == Mismatch::Reason::OutOfSteps) return report_too_large(macro, call);
        const MatchStep& step = mismatch.rule->matcher[mismatch.steps[0]];
        const Span end{call.span.end - 1, call.span.end};
        if (mismatch.reason == Mismatch::Reason::BadFragment) {
            return matcher.report_bad_fragment(mismatch.rule->variables[step.index].fragment, mismatch.rest, end);
        }
        const std::string choices = describe_steps(mismatch);
        const Span span = mismatch.rest.empty() ? end : mismatch.rest[0].span;
        const std::string found =
            mismatch.rest.empty() ? "the end of the call" : describe(mismatch.rest[0], context.sources);
        if (mismatch.reason == Mismatch::Reason::Ambiguous) {
            context.diagnostics
                .report(kNoMatchingRule, span, "this call of `{}!` is ambiguous: {} could be {}", name_of(macro), found,
                        choices)
                .label(step.token.span, "in this rule")
                .note("a macro never looks ahead to decide whether a fragment starts");
            return;
        }
        context.diagnostics.report(kNoMatchingRule, span, "no rule of `{}!` expects {}", name_of(macro), found)
            .label(format("expected {}", choices))
            .label(step.token.span, "the closest rule got this far");
    }

    const MacroRule* find_rule(const ast::MacroRulesItem& macro, const ast::MacroCall& call,
                               const std::vector<MacroRule>& rules) {
        Mismatch closest;
        for (const MacroRule& rule : rules) {
            if (matcher.match(rule, call.tokens)) return &rule;
            const Mismatch& mismatch = matcher.mismatch();
            const bool is_final =
                mismatch.reason == Mismatch::Reason::Ambiguous || mismatch.reason == Mismatch::Reason::OutOfSteps;
            if (is_final || closest.rule == nullptr || mismatch.progress > closest.progress) closest = mismatch;
            if (is_final) break;
        }
        report_mismatch(macro, call, closest);
        return nullptr;
    }

    Context context;
    MacroMatcher matcher;
    std::deque<Rules> definitions;
    WordMap<Rules*> by_address;
    std::vector<Token> output;
    int64_t budget = kMaxExpandedTokens;  ///< Negative once a limit on size has been reported.
};

MacroExpander::MacroExpander(Context& context) : state_(std::make_unique<State>(context)) {}
MacroExpander::~MacroExpander() = default;

void MacroExpander::check(const ast::MacroRulesItem& macro) { state_->rules_of(macro); }

std::optional<List<Token>> MacroExpander::expand(const ast::MacroRulesItem& macro, const ast::MacroCall& call) {
    State& state = *state_;
    State::Rules& rules = state.rules_of(macro);
    const bool is_damaged = std::ranges::any_of(call.tokens, [](const Token& token) { return token.is_suspect; });
    if (!rules || is_damaged || state.budget < 0) return std::nullopt;
    if (state.is_too_deep(call)) {
        state.context.diagnostics
            .report(kMacroLimit, call.span, "macros call each other too deeply while expanding `{}!`",
                    state.name_of(macro))
            .note(format("the limit is {} nested calls", kMaxExpansionDepth))
            .help("make sure that the rule which ends the recursion comes first");
        rules.reset();
        return std::nullopt;
    }
    const MacroRule* rule = state.find_rule(macro, call, *rules);
    if (rule == nullptr) return std::nullopt;

    state.output.clear();
    const Transcription result =
        transcribe(state.context, macro, call, *rule, state.matcher.captures(), state.budget, state.output);
    if (result == Transcription::TooLarge) state.report_too_large(macro, call);
    if (result != Transcription::Done) return std::nullopt;
    for (Token& token : state.output) token.depth = static_cast<uint16_t>(call.depth);
    return state.context.arena.copy(state.output);
}

}  // namespace umber::syntax
