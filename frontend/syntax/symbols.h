// Names that the compiler knows, as constants. Every interner starts with them, in this order.
#pragma once

#include "ir/support/interner.h"

namespace umber::sym {

enum class Known : uint32_t {
#define UMBER_SYMBOL(Name, text) Name,
#include "frontend/syntax/symbols.def"
};

#define UMBER_SYMBOL(Name, text) inline constexpr Symbol Name{static_cast<uint32_t>(Known::Name)};
#include "frontend/syntax/symbols.def"

/// Fills an empty interner with the known names, and then with whatever the lexer needs.
void intern_known(Interner& interner);

}  // namespace umber::sym
