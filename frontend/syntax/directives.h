// The lines of the C preprocessor. Umber has none, but knows them well enough to say what to write instead.
#pragma once

#include <optional>
#include <string_view>

namespace umber::syntax {

struct Directive {
    std::string_view name;  ///< In the text, after the `#`.
    std::string_view advice;
    std::string_view defined;   ///< The name after `#define`; otherwise empty.
    const char* end = nullptr;  ///< Of its last line.
    bool opens_conditional = false;
    bool continues_conditional = false;
};

/// From the `#`. Nothing if the word after it is no directive. A NUL must come at or after `end`.
std::optional<Directive> scan_directive(const char* at, const char* end);

}  // namespace umber::syntax
