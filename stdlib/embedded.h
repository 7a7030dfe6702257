#pragma once

#include <span>
#include <string_view>

namespace umber::stdlib {

struct EmbeddedFile {
    std::string_view path;  ///< Such as `std/math/float.umb`.
    std::string_view text;  ///< A NUL follows the last byte.
};

/// Every `.umb` file of this folder, sorted by path.
std::span<const EmbeddedFile> embedded_files();

}  // namespace umber::stdlib
