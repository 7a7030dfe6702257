// How a file was saved, so that its formatted text can be saved the same way.
#pragma once

#include <string>
#include <string_view>

#include "tools/fmt/format.h"

namespace umber::fmt {

struct Encoding {
    std::string_view byte_order_mark;  ///< Empty without one.
    bool uses_crlf = false;
};

/// `text` is what the compiler decodes `bytes` to. Its first line break decides for all.
Encoding encoding_of(std::string_view bytes, std::string_view text);

/// `text` is UTF-8 with line feeds.
std::string encode(std::string_view text, const Encoding& encoding);

}  // namespace umber::fmt
