// Measuring and indenting text that may span lines. Every line but the first carries its own indentation.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/fmt/format.h"

namespace umber::fmt {

inline constexpr int kIndent = 4;

int width_of(std::string_view line);
int count_breaks(std::string_view text);
inline bool is_one_line(std::string_view text) { return text.find('\n') == std::string_view::npos; }
inline std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }
inline std::string_view last_line(std::string_view text) { return text.substr(text.rfind('\n') + 1); }
int indentation_of(std::string_view line);
std::string_view trim_start(std::string_view line);
inline std::string new_line(int indent) { return '\n' + std::string(static_cast<size_t>(indent), ' '); }

/// Whether the last line holds nothing but closing delimiters, so that more may follow them.
bool ends_in_closers(std::string_view text);

/// Shifts the later lines of a piece of source to suit a first line at `indent`, but for those that continue one of
/// `strings`. The result does not depend on how far they were indented as a whole.
std::string reindent_code(std::string_view source, int indent, std::span<const std::string_view> strings);
std::string reindent_comment(std::string_view comment, int indent);

}  // namespace umber::fmt
