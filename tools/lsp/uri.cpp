#include "tools/lsp/uri.h"

#include <cctype>
#include <charconv>

#include "ir/support/format.h"

namespace umber::lsp {

std::optional<std::string> file_path_of(std::string_view uri) {
    for (const std::string_view start : {"file://localhost/", "file:///", "file:/"}) {
        if (!uri.starts_with(start)) continue;
        uri.remove_prefix(start.size() - 1);
        break;
    }
    if (!uri.starts_with('/') || uri.starts_with("//")) return std::nullopt;
    std::string path;
    while (!uri.empty()) {
        uint8_t byte = 0;
        const bool is_escape = uri[0] == '%' && uri.size() >= 3 &&
                               std::from_chars(uri.data() + 1, uri.data() + 3, byte, 16).ptr == uri.data() + 3;
        path += is_escape ? static_cast<char>(byte) : uri[0];
        uri.remove_prefix(is_escape ? 3 : 1);
    }
    return path.find('\0') == std::string::npos ? std::optional(path) : std::nullopt;
}

std::string file_uri_of(std::string_view path) {
    std::string uri = "file://";
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool is_plain =
            std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) != std::string_view::npos;
        uri += is_plain ? std::string(1, letter) : format("%{:02X}", unsigned{byte});
    }
    return uri;
}

}  // namespace umber::lsp
