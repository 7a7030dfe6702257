#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace umber::lsp {

/// None unless it is a `file:` URI on this machine.
std::optional<std::string> file_path_of(std::string_view uri);
/// `path` is absolute.
std::string file_uri_of(std::string_view path);

}  // namespace umber::lsp
