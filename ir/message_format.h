// Rust's format specifications, such as the `>8.3` of `{:>8.3}`, and how they show one scalar.
#pragma once

#include "ir/message.h"

namespace umber::ir {

/// Larger widths and precisions are errors where they are written, and count as this much where they are computed.
inline constexpr uint32_t kMaxFormatCount = 1024;

/// The views lie in the text that was read.
struct FormatSpec {
    std::string_view fill = " ";
    char align = 0;  ///< `<`, `^` or `>`, if given.
    bool has_plus = false;
    bool is_alternate = false;
    bool pads_with_zeros = false;
    /// Empty, digits, `*`, or what names an argument and then `$`.
    std::string_view width;
    std::string_view precision;
    std::string_view style;  ///< Such as `x` or `?`. It may be a word that means nothing.

    bool is_debug() const { return style.ends_with('?'); }
    bool has_known_style() const;
    /// Whether the style applies to a scalar of this kind.
    bool suits(TypeKind kind) const;
    /// As a template spells it, where a count that comes from an argument is a bare `$`.
    std::string text() const;
};

/// Reads as much of a specification as `text` starts with, and removes that from it.
FormatSpec read_format_spec(std::string_view& text);

inline bool is_computed_count(std::string_view count) { return count == "*" || count.ends_with('$'); }
/// The value of a count that is written in digits, or `UINT32_MAX` if that is larger. Nothing if it has no digits.
std::optional<uint32_t> written_count(std::string_view count);

struct FormatCounts {
    uint32_t width = 0;
    std::optional<uint32_t> precision;
};

std::string format_scalar(MessageScalar type, uint64_t bits, const FormatSpec& spec, FormatCounts counts);
/// As Rust displays a string: cut to the precision, and padded on the right unless the specification says otherwise.
std::string format_text(std::string_view text, const FormatSpec& spec, FormatCounts counts);

}  // namespace umber::ir
