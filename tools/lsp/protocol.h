// The protocol's small structures and numbers, to and from JSON.
#pragma once

#include <nlohmann/json.hpp>

#include "frontend/ide/lexemes.h"
#include "frontend/ide/role.h"
#include "tools/lsp/workspace.h"

namespace umber::lsp {

using Json = nlohmann::json;

enum class ErrorCode : int32_t {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    NotInitialized = -32002,
    RequestFailed = -32803,
};

/// Becomes the error reply to the request in hand. So does any exception of the JSON library, as `InvalidParams`.
struct Refusal {
    ErrorCode code;
    std::string message;
};

Position to_position(const Json& position);
ide::TextRange to_range(const Text& text, const Json& range);
Json range_json(const Text& text, uint32_t begin, uint32_t end);
Json position_json(Position position);
Json edit_json(const Text& text, uint32_t begin, uint32_t end, std::string_view replacement);
Json location_json(FileSystem& files, const Site& site);
Json markdown_json(const std::string& markdown);

/// The document that a request is about.
struct Subject {
    Subject(Workspace& workspace, const Json& params);
    uint32_t cursor(const Json& params) const { return text->offset_of(to_position(params.at("position"))); }

    std::string path;
    std::shared_ptr<const Text> text;
};

/// How the protocol numbers or names a role in each of its lists.
struct RoleKinds {
    int symbol;
    int completion;
    std::string_view token;
};

const RoleKinds& kinds_of(ide::Role role);
/// Each `RoleKinds::token` once.
std::vector<std::string_view> token_types();

}  // namespace umber::lsp
