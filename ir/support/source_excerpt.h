// The part of a diagnostic that quotes a file and underlines spans of it.
#pragma once

#include <span>

#include "ir/support/source_map.h"
#include "ir/support/terminal_text.h"

namespace umber {

struct Annotation {
    Span span;  ///< Of a file, not of an expansion.
    std::string text;
    char underline = '-';
    TextStyle style = TextStyle::Frame;
};

/// Draws the lines that `annotations` touch, which are all in one file. `gutter` is the width of a line number.
void draw_excerpt(StyledText& out, const SourceMap& sources, std::span<const Annotation> annotations, uint32_t gutter);

/// Draws a line as it would be with `replacement` in place of `span`. Neither may hold a line break.
void draw_replacement(StyledText& out, const SourceMap& sources, Span span, std::string_view replacement,
                      uint32_t gutter);

}  // namespace umber
