#pragma once

#include <vector>

#include "frontend/syntax/token.h"
#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"

namespace umber::syntax {

/// Whether a delimiter at `at` would follow `!` or `! name`, as that of a macro's call or definition does.
inline bool opens_macro(List<Token> tokens, size_t at) {
    if (at > 0 && tokens[at - 1].kind == TokenKind::Ident) --at;
    return at > 0 && tokens[at - 1].kind == TokenKind::Not;
}

/// Reports the delimiters of `tokens` that do not pair up, and edits the tokens so that all do. Indentation says what
/// was meant. If `is_cut_short`, groups left open at the end are no news.
void repair_delimiters(Diagnostics& diagnostics, const SourceFile& file, std::vector<Token>& tokens, bool is_cut_short);

}  // namespace umber::syntax
