// Lays out source text as rustfmt would. docs/formatting.md is the manual.
//
// `read/` turns the syntax tree into a layout tree, `print/` chooses the line breaks, and `essence.h` checks that the
// result is still the same program.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/support/format.h"
#include "tools/lib/compiler.h"

namespace umber::fmt {

// Within `umber` this namespace hides that of the {fmt} library, which other headers name.
using ::fmt::format_string;
using ::fmt::make_format_args;

/// rustfmt's options of these names.
struct Style {
    enum class Heuristics : uint8_t { Default, Max, Off };

    int max_width = 100;
    Heuristics use_small_heuristics = Heuristics::Default;
};

struct FoundStyle {
    Style style;
    std::string error;  ///< Empty unless the settings cannot be read.
};

/// From the nearest `rustfmt.toml` or `.rustfmt.toml` above the file at `path`, which need not exist.
FoundStyle find_style(const std::string& path);

struct Formatted {
    std::optional<std::string> bytes;  ///< None after errors.
    CompileResult errors;              ///< Its status and messages.
};

/// Keeps the byte-order mark and the kind of line break. Messages name `path`, and take their form from `options`.
Formatted format_file(const std::string& path, std::string_view bytes, const Style& style,
                      const CompileOptions& options);

/// None if `text` has syntax errors.
std::optional<std::string> format_source(std::string_view text, const Style& style = {});

}  // namespace umber::fmt
