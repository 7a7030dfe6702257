// The language server. docs/language-server.md is its manual.
#pragma once

#include <string>
#include <vector>

namespace umber::lsp {

/// Speaks the protocol over two file descriptors until the client leaves. Returns whether it said `shutdown` first.
bool serve(int input, int output, const std::vector<std::string>& include_folders);

}  // namespace umber::lsp
