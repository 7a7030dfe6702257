#include "frontend/syntax/macro_transcriber.h"

#include "frontend/syntax/codes.h"
#include "ir/support/small_vector.h"

namespace umber::syntax {
namespace {

using enum TokenKind;

/// The token that opens a substituted fragment; `End` for those that stand as their bare tokens.
TokenKind wrapper_of(Fragment fragment) {
    switch (fragment) {
        case Fragment::Block: return BlockFragment;
        case Fragment::Expr:
        case Fragment::Expr2021: return ExprFragment;
        case Fragment::Item: return ItemFragment;
        case Fragment::Literal: return LiteralFragment;
        case Fragment::Meta: return MetaFragment;
        case Fragment::Path: return PathFragment;
        case Fragment::Pattern:
        case Fragment::PatternParam: return PatternFragment;
        case Fragment::Statement: return StmtFragment;
        case Fragment::Type: return TypeFragment;
        case Fragment::Visibility: return VisibilityFragment;
        default: return End;
    }
}

/// Whether `tokens` are one fragment that `wrapper` can replace, so that passing it on does not deepen it.
bool is_wrapped_alike(List<Token> tokens, TokenKind wrapper) {
    const auto is_value = [](TokenKind kind) { return kind == ExprFragment || kind == LiteralFragment; };
    return !tokens.empty() && (tokens[0].kind == wrapper || (is_value(tokens[0].kind) && is_value(wrapper))) &&
           skip_tree(tokens, 0) == tokens.size();
}

class Transcriber {
public:
    Transcriber(Context& context, const MacroRule& rule, const Captures& captures, int64_t& budget,
                std::vector<Token>& out)
        : context_(context), rule_(rule), captures_(captures), budget_(budget), out_(out) {}

    Transcription run(std::string_view name, Span call_site) {
        constexpr int64_t kCostOfExpansion = 8;
        for (const Span piece : rule_.pieces) {
            const ExpansionId id = context_.sources.add_expansion(std::string(name), call_site, piece);
            if (!id) return Transcription::TooLarge;
            shifts_.push_back(context_.sources[id].first_offset - piece.begin);
            budget_ -= kCostOfExpansion;
        }
        for (uint32_t at = 0; at < rule_.body.size() && --budget_ >= 0;) {
            const BodyStep& step = rule_.body[at++];
            switch (step.op) {
                case BodyStep::Op::Token: out_.push_back(mirrored(step)); break;
                case BodyStep::Op::Substitute: substitute(step); break;
                case BodyStep::Op::Jump: at = step.target; break;
                case BodyStep::Op::Repeat:
                    if (!start_repetition(step)) return Transcription::Reported;
                    at = leave_if_over(step, at);
                    break;
                case BodyStep::Op::Again:
                    ++loops_.back().iteration;
                    at = leave_if_over(step, at);
                    break;
            }
        }
        return --budget_ >= 0 ? Transcription::Done : Transcription::TooLarge;
    }

private:
    struct Loop {
        uint32_t iteration;
        uint32_t count;
    };

    Token mirrored(const BodyStep& step) const {
        Token token = step.token;
        token.span = {token.span.begin + shifts_[step.piece], token.span.end + shifts_[step.piece]};
        return token;
    }

    /// The number of the iteration that the open loops select in the variable's `depth` outermost repetitions.
    uint32_t iteration_of(const MacroVariable& variable, size_t depth) const {
        uint32_t number = 0;
        for (size_t i = 0; i < depth; ++i) {
            number = captures_.first_iterations[variable.repetitions[i]][number] + loops_[i].iteration;
        }
        return number;
    }

    uint32_t count_of(const MacroVariable& variable) const {
        const std::vector<uint32_t>& firsts = captures_.first_iterations[variable.repetitions[loops_.size()]];
        const uint32_t outer = iteration_of(variable, loops_.size());
        return firsts[outer + 1] - firsts[outer];
    }

    bool start_repetition(const BodyStep& step) {
        const std::vector<uint32_t>& drivers = rule_.drivers[step.index];
        const MacroVariable& first = rule_.variables[drivers[0]];
        const uint32_t count = count_of(first);
        budget_ -= static_cast<int64_t>(drivers.size());
        for (const uint32_t driver : drivers) {
            const MacroVariable& other = rule_.variables[driver];
            if (count_of(other) == count) continue;
            context_.diagnostics
                .report(kUnevenRepetition, mirrored(step).span, "`${}` and `${}` repeat together, but {} and {} times",
                        context_.sources.text(first.name.span), context_.sources.text(other.name.span), count,
                        count_of(other))
                .help("give both lists the same length");
            return false;
        }
        loops_.push_back({0, count});
        return true;
    }

    uint32_t leave_if_over(const BodyStep& step, uint32_t next) {
        if (loops_.back().iteration < loops_.back().count) return next;
        loops_.pop_back();
        return step.target;
    }

    void substitute(const BodyStep& step) {
        const MacroVariable& variable = rule_.variables[step.index];
        List<Token> tokens = captures_.tokens[step.index][iteration_of(variable, variable.repetitions.size())];
        const TokenKind wrapper = wrapper_of(variable.fragment);
        const Span span = mirrored(step).span;
        const size_t first = out_.size();
        if (wrapper != End) {
            if (is_wrapped_alike(tokens, wrapper)) tokens = tokens.subspan(1, tokens.size() - 2);
            out_.push_back({.kind = wrapper, .span = span});
        }
        out_.insert(out_.end(), tokens.begin(), tokens.end());
        if (wrapper != End) out_.push_back({.kind = CloseFragment, .span = span});
        out_[first].starts_line = step.token.starts_line;
        budget_ -= static_cast<int64_t>(out_.size() - first) - 1;
    }

    Context& context_;
    const MacroRule& rule_;
    const Captures& captures_;
    int64_t& budget_;
    std::vector<Token>& out_;
    SmallVector<uint32_t> shifts_;  ///< From each piece of the body to its mirror.
    SmallVector<Loop> loops_;
};

}  // namespace

Transcription transcribe(Context& context, const ast::MacroRulesItem& macro, const ast::MacroCall& call,
                         const MacroRule& rule, const Captures& captures, int64_t& budget, std::vector<Token>& out) {
    return Transcriber(context, rule, captures, budget, out).run(context.symbols.text(macro.name.name), call.span);
}

}  // namespace umber::syntax
