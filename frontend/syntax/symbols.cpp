#include "frontend/syntax/symbols.h"

#include "ir/support/diagnostics.h"

namespace umber::sym {

void intern_known(Interner& interner) {
    static constexpr std::string_view kTexts[] = {
#define UMBER_SYMBOL(Name, text) text,
#include "frontend/syntax/symbols.def"
    };
    uint32_t expected = 0;
    for (const std::string_view text : kTexts) {
        if (interner.intern(text).index != expected++) throw InternalError(format("`{}` is a known name twice", text));
    }
}

}  // namespace umber::sym
