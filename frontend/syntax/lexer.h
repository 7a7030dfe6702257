#pragma once

#include <vector>

#include "frontend/syntax/parse.h"

namespace umber::syntax {

struct LexedText {
    std::vector<Token> tokens;
    std::vector<Span> comments;
};

/// Whatever the text, the delimiters of its tokens balance.
LexedText lex(Context& context, const SourceFile& file, Bodies bodies = Bodies::Parsed);
/// What a `Skipped` token stands for.
LexedText lex_part(Context& context, const SourceFile& file, Span part);

}  // namespace umber::syntax
