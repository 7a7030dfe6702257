// A `macro_rules!` definition, compiled: each rule's matcher and body become flat lists of steps.
#pragma once

#include <optional>
#include <vector>

#include "frontend/syntax/parse.h"

namespace umber::syntax {

enum class Fragment : uint8_t {
    Block,
    Expr,
    Expr2021,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pattern,
    PatternParam,
    Path,
    Statement,
    Tree,
    Type,
    Visibility,
};

/// As it is written after the colon: `expr`, `ty`, ...
std::string_view spelling(Fragment fragment);

struct MacroVariable {
    Token name;
    Fragment fragment;
    std::vector<uint32_t> repetitions;  ///< Those around it in the matcher, outermost first.
};

/// `$(a),*` is `Enter, Fork, Iterate, a, Fork, ",", Jump`, where each `Fork` may leave and `Jump` goes back to
/// `Iterate`.
struct MatchStep {
    enum class Op : uint8_t { Token, Capture, Enter, Iterate, Fork, Jump, Accept };
    Op op;
    Token token;          ///< What `Token` matches. For the other ops, only a span to show.
    uint32_t index = 0;   ///< The variable of `Capture`; the repetition of `Enter` and `Iterate`.
    uint32_t target = 0;  ///< Where `Jump` goes, and where `Fork` may go instead of on.
};

/// `$(a),*` is `Repeat, a, Again, ",", Jump`.
struct BodyStep {
    enum class Op : uint8_t { Token, Substitute, Repeat, Again, Jump };
    Op op;
    Token token;
    uint32_t piece = 0;   ///< Which of the rule's pieces holds the token's span.
    uint32_t index = 0;   ///< The variable of `Substitute`; the drivers of `Repeat`.
    uint32_t target = 0;  ///< Where `Jump` goes, and where the other two go when the repetition is over.
};

struct MacroRule {
    std::vector<MatchStep> matcher;
    std::vector<MacroVariable> variables;
    uint32_t repetition_count = 0;

    std::vector<BodyStep> body;
    /// For each repetition of the body, the variables that say how often it repeats.
    std::vector<std::vector<uint32_t>> drivers;
    /// The ranges that an expansion mirrors. There is one, unless another macro put this body together.
    std::vector<Span> pieces;
};

/// Nothing after reporting what is wrong with it.
std::optional<std::vector<MacroRule>> compile_macro(Context& context, const ast::MacroRulesItem& macro);

}  // namespace umber::syntax
