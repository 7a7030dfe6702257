// Lays out source text as rustfmt would.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/support/format.h"

namespace umber::fmt {

// Within `umber` this namespace hides that of the {fmt} library, which other headers name.
using ::fmt::format_string;
using ::fmt::make_format_args;

/// None if `text` has syntax errors.
std::optional<std::string> format_source(std::string_view text);

}  // namespace umber::fmt
