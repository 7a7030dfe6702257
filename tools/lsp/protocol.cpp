#include "tools/lsp/protocol.h"

namespace umber::lsp {
namespace {

constexpr RoleKinds kRoleKinds[] = {
    {2, 9, "namespace"},        // Module
    {23, 22, "struct"},         // Struct
    {10, 13, "enum"},           // Enum
    {22, 20, "enumMember"},     // Variant
    {11, 8, "interface"},       // Trait
    {19, 7, "type"},            // Impl
    {26, 22, "type"},           // Type
    {26, 25, "typeParameter"},  // GenericParam
    {12, 3, "function"},        // Function
    {6, 2, "method"},           // Method
    {14, 21, "variable"},       // Constant
    {12, 3, "macro"},           // Macro
    {8, 5, "property"},         // Field
    {13, 6, "variable"},        // Variable
    {13, 6, "parameter"},       // Parameter
    {20, 18, "label"},          // Label
    {7, 10, "decorator"},       // Attribute
    {20, 14, "keyword"},        // Keyword
    {15, 1, "comment"},         // Comment
    {15, 1, "string"},          // String
    {16, 12, "number"},         // Number
};
static_assert(std::size(kRoleKinds) == static_cast<size_t>(ide::Role::Number) + 1);

uint32_t to_count(const Json& number) {
    if (!number.is_number_unsigned()) throw Refusal{ErrorCode::InvalidParams, "a position takes whole numbers from 0"};
    return static_cast<uint32_t>(std::min<uint64_t>(number.get<uint64_t>(), UINT32_MAX));
}

}  // namespace

Position to_position(const Json& position) {
    return {to_count(position.at("line")), to_count(position.at("character"))};
}

ide::TextRange to_range(const Text& text, const Json& range) {
    return {text.offset_of(to_position(range.at("start"))), text.offset_of(to_position(range.at("end")))};
}

Json position_json(Position position) { return {{"line", position.line}, {"character", position.character}}; }

Json range_json(const Text& text, uint32_t begin, uint32_t end) {
    return {{"start", position_json(text.position_of(begin))}, {"end", position_json(text.position_of(end))}};
}

Json edit_json(const Text& text, uint32_t begin, uint32_t end, std::string_view replacement) {
    return {{"range", range_json(text, begin, end)}, {"newText", replacement}};
}

Json location_json(FileSystem& files, const Site& site) {
    return {{"uri", files.uri_of(site.path)}, {"range", range_json(*files.text(site.path), site.begin, site.end)}};
}

Json markdown_json(const std::string& markdown) { return {{"kind", "markdown"}, {"value", markdown}}; }

Subject::Subject(Workspace& workspace, const Json& params)
    : path(workspace.files.path_of(params.at("textDocument").at("uri").get<std::string>())),
      text(workspace.files.text(path)) {}

const RoleKinds& kinds_of(ide::Role role) { return kRoleKinds[static_cast<size_t>(role)]; }

std::vector<std::string_view> token_types() {
    std::vector<std::string_view> types;
    for (const RoleKinds& kinds : kRoleKinds) {
        if (std::ranges::count(types, kinds.token) == 0) types.push_back(kinds.token);
    }
    return types;
}

}  // namespace umber::lsp
