// `macro_rules!`: tokens in, tokens out. Finding the macro and parsing the result are the caller's work.
#pragma once

#include <memory>
#include <optional>

#include "frontend/syntax/parse.h"

namespace umber::syntax {

class MacroExpander {
public:
    explicit MacroExpander(Context& context);
    ~MacroExpander();

    /// Reports the mistakes in a definition, once, even if nothing calls it.
    void check(const ast::MacroRulesItem& macro);

    /// The tokens of the first rule that matches. Those from the rule's body get spans in a new expansion of the source
    /// map, and those from the call keep theirs. Gives nothing after reporting that no rule matches, or that the depth
    /// or total size of expansions has passed its limit.
    std::optional<List<Token>> expand(const ast::MacroRulesItem& macro, const ast::MacroCall& call);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace umber::syntax
