// Text files that `umber_embed` in tools/embed.cmake has put into the program. They cost nothing until they are read.
#pragma once

#include <string_view>
#include <vector>

namespace umber {

struct EmbeddedFile {
    std::string_view name;  ///< Without its folder.
    std::string_view text;
};

/// `data` has each name and each text with a NUL after it, and then an empty name.
inline std::vector<EmbeddedFile> embedded_files(const char* data) {
    std::vector<EmbeddedFile> files;
    while (*data != '\0') {
        const std::string_view name = data, text = data + name.size() + 1;
        files.push_back({name, text});
        data += name.size() + text.size() + 2;
    }
    return files;
}

}  // namespace umber
