// Reading the values of flags.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "tools/cli/failure.h"

namespace umber::cli {

/// `expected` ends the help, which starts with "it takes".
Failure bad_value(std::string_view flag, std::string_view value, std::string_view expected);

/// Whole numbers between separators, as in `64,1,1` or `640x480`. Empty if `text` is anything else.
std::vector<uint32_t> parse_numbers(std::string_view text, char separator);
/// The position of `value` among `choices`. Throws `Failure` if it has none.
size_t choose(std::string_view flag, std::string_view value, std::initializer_list<std::string_view> choices);

/// Settles `--color` for what is written to a file descriptor. Throws `Failure`.
bool wants_color(std::string_view when, int descriptor);

}  // namespace umber::cli
