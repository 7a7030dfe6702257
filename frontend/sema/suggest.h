// Help with a name that does not exist: a slip of the keyboard, or a habit from another language.
#pragma once

#include <string_view>
#include <vector>

#include "ir/support/diagnostics.h"

namespace umber::sema {

/// Picks the candidate that is closest to a misspelt name.
class NearestName {
public:
    explicit NearestName(std::string_view wanted, bool is_value = false) : wanted_(wanted), is_value_(is_value) {}

    void consider(std::string_view candidate);
    /// Adds the Umber spelling if the name comes from GLSL, HLSL or Rust, and otherwise the nearest candidate.
    /// Returns whether there was either.
    bool advise(Diagnostic& diagnostic, Span span) const;

private:
    std::string_view wanted_;
    bool is_value_;
    std::string_view nearest_;
    size_t distance_ = SIZE_MAX;
};

/// The macros that have no definition because the checker knows them, such as `assert!`.
std::vector<std::string_view> builtin_macro_names();

}  // namespace umber::sema
