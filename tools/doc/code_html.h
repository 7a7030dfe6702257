// Source text as HTML.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace umber::doc {

std::string escape_html(std::string_view text);

/// Gives the address that a path in the code should lead to, or nothing.
using LinkPath = std::function<std::string(std::string_view path)>;

/// Colours any text, whether or not it parses.
std::string highlight(const std::string& code, const LinkPath& link = {});

/// Where the name or the names joined by `::` that `text` starts with end.
size_t path_length(std::string_view text);

}  // namespace umber::doc
