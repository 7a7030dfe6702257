// Requests that show or write something in the document at hand.
#include "frontend/ide/annotations.h"
#include "frontend/ide/completion.h"
#include "frontend/ide/hover.h"
#include "frontend/ide/signature_help.h"
#include "stdlib/stdlib.h"
#include "tools/fmt/format.h"
#include "tools/lsp/requests.h"

namespace umber::lsp {
namespace {

constexpr std::string_view kTokenModifiers[] = {"declaration", "readonly", "defaultLibrary", "mutable"};

uint32_t modifiers_of(const ide::Highlight& highlight) {
    return (highlight.is_declaration ? 1U : 0U) | (highlight.role == ide::Role::Constant ? 2U : 0U) |
           (highlight.is_library ? 4U : 0U) | (highlight.is_mutable ? 8U : 0U);
}

ide::Reanalyse with_other_text(Project& project, size_t configuration, const std::string& path) {
    return [&project, configuration, &path](const std::string& text, const ide::MakeObserver& observer) {
        return std::make_unique<ide::Analysis>(stdlib::standard_library(),
                                               project.request_with(configuration, {{path, text}}), observer);
    };
}

/// A lone `:` and the second dot of a range ask for nothing, though they are the characters that do.
bool is_false_trigger(const Json& params, std::string_view before) {
    const std::string trigger = params.value("/context/triggerCharacter"_json_pointer, Json()).is_string()
                                    ? params.at("context").at("triggerCharacter").get<std::string>()
                                    : "";
    return (trigger == ":" && !before.ends_with("::")) || (trigger == "." && before.ends_with("..")) ||
           (trigger == "[" && !before.ends_with("#[") && !before.ends_with("#!["));
}

Json completion_item(const ide::Candidate& candidate, size_t rank) {
    Json item = {
        {"label", candidate.name}, {"kind", kinds_of(candidate.role).completion}, {"sortText", format("{:05}", rank)}};
    if (!candidate.detail.empty()) item["detail"] = candidate.detail;
    if (!candidate.documentation.empty()) item["documentation"] = markdown_json(candidate.documentation);
    return item;
}

uint32_t utf16_length(const std::string& line) { return Text(line).position_of(size32(line)).character; }

Json signature_json(const ide::SignatureHelp::Overload& overload, bool takes_offsets) {
    const ide::Signature& signature = overload.signature;
    Json params = Json::array();
    uint32_t start = utf16_length(signature.head);
    for (const std::string& param : signature.params) {
        const uint32_t end = start + utf16_length(param);
        params.push_back({{"label", takes_offsets ? Json::array({start, end}) : Json(param)}});
        start = end + 2;
    }
    Json described = {{"label", signature.text()}, {"parameters", std::move(params)}};
    if (!overload.documentation.empty()) described["documentation"] = markdown_json(overload.documentation);
    return described;
}

/// The whole lines that differ, so that the editor keeps its cursor and marks elsewhere.
Json smallest_edit(const Text& before, const Text& after) {
    const auto line = [](const Text& text, uint32_t number) {
        const uint32_t end = number + 1 < text.line_count() ? text.line_start(number + 1) : size32(text.content());
        return std::string_view(text.content()).substr(text.line_start(number), end - text.line_start(number));
    };
    const uint32_t most = std::min(before.line_count(), after.line_count()) - 1;
    uint32_t head = 0, tail = 0, tail_bytes = 0;
    while (head < most && line(before, head) == line(after, head)) ++head;
    for (; head + tail < most; ++tail) {
        const std::string_view last = line(before, before.line_count() - 1 - tail);
        if (last != line(after, after.line_count() - 1 - tail)) break;
        tail_bytes += size32(last);
    }
    const uint32_t begin = before.line_start(head);
    return edit_json(before, begin, size32(before.content()) - tail_bytes,
                     after.content().substr(begin, after.content().size() - tail_bytes - begin));
}

}  // namespace

Json hover(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const uint32_t cursor = subject.cursor(params);
    std::optional<ide::Hover> found;
    const std::optional<View> view = workspace.view_of(subject.path, [&](const View& candidate) {
        found = ide::hover_at(candidate.analysis(), candidate.file->first_offset + cursor);
        return found.has_value();
    });
    if (!view || !found) return nullptr;
    const Site site = site_of(view->analysis(), found->span);
    return {{"contents", markdown_json(found->markdown)}, {"range", range_json(*subject.text, site.begin, site.end)}};
}

Json completion(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const uint32_t cursor = subject.cursor(params);
    const std::string& content = subject.text->content();
    std::optional<ide::Candidates> found;
    if (!is_library_path(subject.path) && !is_false_trigger(params, std::string_view(content).substr(0, cursor))) {
        const ide::Lexemes lexemes(content);
        Project& project = workspace.project_of(subject.path);
        for (size_t configuration = 0; !found && project.has_configuration(configuration); ++configuration)
            found = ide::complete(lexemes, cursor, with_other_text(project, configuration, subject.path));
    }
    if (!found) found.emplace();
    Json items = Json::array();
    for (const ide::Candidate& candidate : found->list) items.push_back(completion_item(candidate, items.size()));
    return {{"isIncomplete", found->depends_on_word}, {"items", std::move(items)}};
}

Json signature_help(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const uint32_t cursor = subject.cursor(params);
    if (is_library_path(subject.path)) return nullptr;
    std::optional<ide::SignatureHelp> help;
    workspace.view_of(subject.path, [&](const View& view) {
        help = ide::signature_help(view.analysis(), *view.file, cursor,
                                   with_other_text(*view.project, view.configuration, subject.path));
        return help.has_value();
    });
    if (!help) return nullptr;
    Json signatures = Json::array();
    for (const auto& overload : help->overloads)
        signatures.push_back(signature_json(overload, workspace.client.takes_label_offsets));
    return {
        {"signatures", std::move(signatures)}, {"activeSignature", help->chosen}, {"activeParameter", help->parameter}};
}

Json inlay_hints(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const ide::TextRange range = to_range(*subject.text, params.at("range"));
    const std::optional<View> view = workspace.view_of(subject.path);
    Json hints = Json::array();
    if (!view) return hints;
    constexpr int kTypeHint = 1;
    for (const auto& [offset, type] : ide::type_hints_of(view->analysis(), *view->file)) {
        if (offset < range.begin || offset > range.end) continue;
        hints.push_back({{"position", position_json(subject.text->position_of(offset))},
                         {"label", ": " + type},
                         {"kind", kTypeHint}});
    }
    return hints;
}

Json semantic_token_legend() { return {{"tokenTypes", token_types()}, {"tokenModifiers", kTokenModifiers}}; }

Json semantic_tokens(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const Text& text = *subject.text;
    const ide::TextRange range =
        params.contains("range") ? to_range(text, params.at("range")) : ide::TextRange{0, size32(text.content())};
    const std::optional<View> view = workspace.view_of(subject.path);
    if (!view) return nullptr;
    const std::vector<std::string_view> types = token_types();
    std::vector<uint32_t> data;
    Position previous;
    for (const ide::Highlight& highlight : ide::highlights_of(view->analysis(), *view->file)) {
        if (highlight.range.end <= range.begin || highlight.range.begin >= range.end) continue;
        const auto type =
            static_cast<uint32_t>(std::ranges::find(types, kinds_of(highlight.role).token) - types.begin());
        // No token may span lines.
        const Position first = text.position_of(highlight.range.begin), last = text.position_of(highlight.range.end);
        for (Position start = first; start.line <= last.line; start = {start.line + 1, 0}) {
            const Position end = start.line == last.line ? last : text.position_of(text.line_end(start.line));
            if (end.character == start.character) continue;
            data.insert(data.end(), {start.line - previous.line,
                                     start.character - (start.line == previous.line ? previous.character : 0),
                                     end.character - start.character, type, modifiers_of(highlight)});
            previous = start;
        }
    }
    return {{"data", data}};
}

Json formatting(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const fmt::FoundStyle found = is_on_disk(subject.path) ? fmt::find_style(subject.path) : fmt::FoundStyle();
    if (!found.error.empty()) throw Refusal{ErrorCode::RequestFailed, found.error};
    std::optional<std::string> formatted = fmt::format_source(subject.text->content(), found.style);
    if (!formatted) return nullptr;
    if (*formatted == subject.text->content()) return Json::array();
    return Json::array({smallest_edit(*subject.text, Text(std::move(*formatted)))});
}

}  // namespace umber::lsp
