// What could be written at the cursor. The word there is replaced by one that means nothing, and the program is checked
// until the checker looks for it. So this needs no parser or scopes of its own, and works inside macro calls.
#pragma once

#include <optional>

#include "frontend/ide/analysis.h"
#include "frontend/ide/candidates.h"
#include "frontend/ide/lexemes.h"

namespace umber::ide {

/// The word that `cursor` is in or just after, which may be empty.
TextRange word_at(const Lexemes& lexemes, uint32_t cursor);

/// None if the checker never gets to the cursor, as in code that a `#[cfg]` drops.
std::optional<Candidates> complete(const Lexemes& lexemes, uint32_t cursor, const Reanalyse& reanalyse);

}  // namespace umber::ide
