#pragma once

#include "frontend/syntax/macro_matcher.h"

namespace umber::syntax {

enum class Transcription : uint8_t { Done, Reported, TooLarge };

/// Appends the body of `rule`, with `captures` substituted, to `out`. Each token and iteration is paid from `budget`.
Transcription transcribe(Context& context, const ast::MacroRulesItem& macro, const ast::MacroCall& call,
                         const MacroRule& rule, const Captures& captures, int64_t& budget, std::vector<Token>& out);

}  // namespace umber::syntax
