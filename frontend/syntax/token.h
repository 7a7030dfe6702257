#pragma once

#include "ir/support/interner.h"
#include "ir/support/span.h"

namespace umber::syntax {

enum class TokenKind : uint8_t;

struct Token {
    TokenKind kind;
    Symbol symbol;
    Span span;
};

}  // namespace umber::syntax
