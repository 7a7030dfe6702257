// The answer to each request, from its parameters. Any of them may throw `Refusal`.
#pragma once

#include "tools/lsp/protocol.h"

namespace umber::lsp {

// navigation.cpp
Json definition(Workspace& workspace, const Json& params);
Json type_definition(Workspace& workspace, const Json& params);
Json references(Workspace& workspace, const Json& params);
Json document_highlights(Workspace& workspace, const Json& params);
Json document_symbols(Workspace& workspace, const Json& params);
Json workspace_symbols(Workspace& workspace, const Json& params);

// assistance.cpp
Json hover(Workspace& workspace, const Json& params);
Json completion(Workspace& workspace, const Json& params);
Json signature_help(Workspace& workspace, const Json& params);
Json inlay_hints(Workspace& workspace, const Json& params);
Json semantic_tokens(Workspace& workspace, const Json& params);
Json semantic_token_legend();
Json formatting(Workspace& workspace, const Json& params);

// rename.cpp
Json prepare_rename(Workspace& workspace, const Json& params);
Json rename(Workspace& workspace, const Json& params);

// diagnostics.cpp
Json code_actions(Workspace& workspace, const Json& params);
/// Those of every open program, by path. Each open document has an entry.
std::map<std::string, Json> diagnostics_by_file(Workspace& workspace);

}  // namespace umber::lsp
