#pragma once

#include <vector>

#include "frontend/syntax/parse.h"

namespace umber::syntax {

struct LexedText {
    std::vector<Token> tokens;
    std::vector<Span> comments;
};

enum class Functions : uint8_t { Read, Defer };

/// The tokens of `range`, which lies in `file`. Whatever the text, their delimiters balance.
LexedText lex(Context& context, const SourceFile& file, Span range, Functions functions);

}  // namespace umber::syntax
