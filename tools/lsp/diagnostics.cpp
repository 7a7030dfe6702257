// The compiler's messages as diagnostics, and its suggestions as quick fixes.
#include "frontend/ide/outline.h"
#include "frontend/ide/rename.h"
#include "tools/lsp/requests.h"

namespace umber::lsp {
namespace {

/// What has no place is shown at the top of the program's root.
Site site_of_place(FileSystem& files, const Project& project, const Place& place) {
    if (place.line == 0) return {project.root()};
    std::string path = canonical_path(place.path);
    const std::shared_ptr<const Text> text = files.text(path);
    const uint32_t begin = text->offset_of_column(place.line, place.column);
    return {std::move(path), begin, std::max(begin, text->offset_of_column(place.end_line, place.end_column))};
}

bool marks_unused_code(const Message& message) {
    return std::ranges::count(std::array{sema::kUnusedVariable.id, sema::kUnusedImport.id, sema::kUnusedFunction.id,
                                         sema::kUnreachableCode.id},
                              message.code) != 0;
}

Json diagnostic_json(FileSystem& files, const Project& project, const Message& message) {
    std::string text = message.text;
    if (!message.primary.text.empty()) text += "\n" + message.primary.text;
    for (const std::string& note : message.notes) text += "\nnote: " + note;
    for (const std::string& help : message.helps) text += "\nhelp: " + help;
    for (const Message::Suggestion& suggestion : message.suggestions) text += "\nhelp: " + suggestion.text;

    constexpr int kError = 1, kWarning = 2, kUnnecessary = 1;
    const Site site = site_of_place(files, project, message.primary.place);
    Json diagnostic = {{"range", range_json(*files.text(site.path), site.begin, site.end)},
                       {"severity", message.is_error ? kError : kWarning},
                       {"code", message.code},
                       {"source", "umber"},
                       {"message", std::move(text)}};
    if (marks_unused_code(message)) diagnostic["tags"] = Json::array({kUnnecessary});
    for (const Message::Label& label : message.secondary) {
        if (label.place.line == 0) continue;
        diagnostic["relatedInformation"].push_back(
            {{"location", location_json(files, site_of_place(files, project, label.place))}, {"message", label.text}});
    }
    return diagnostic;
}

struct QuickFix {
    std::string title;
    Site site;
    std::string replacement;
};

/// What stands in the backquotes of a help that starts with `words`, or nothing.
std::string quoted_after(const Message& message, std::string_view words) {
    for (const std::string& help : message.helps) {
        if (help.starts_with(words) && help.ends_with('`'))
            return help.substr(words.size(), help.size() - words.size() - 1);
    }
    return "";
}

QuickFix import_fix(const Text& text, const Site& site, const std::string& import) {
    const uint32_t at = ide::place_for_import(text.content(), site.begin);
    const std::string& content = text.content();
    const uint32_t line = text.line_start(text.position_of(at).line);
    const std::string line_break = content.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    const bool is_among_imports = content.compare(at, 4, "use ") == 0 || content.compare(at, 8, "pub use ") == 0;
    const std::string gap = content.find_first_not_of(" \t", line) < at
                                ? " "
                                : line_break + (is_among_imports ? "" : line_break) + content.substr(line, at - line);
    return {format("import it: `{}`", import), {site.path, at, at}, import + gap};
}

std::vector<QuickFix> fixes_for(Workspace& workspace, const Project& project, const Message& message,
                                const Site& site) {
    std::vector<QuickFix> fixes;
    for (const auto& [title, place, replacement] : message.suggestions) {
        const bool shows_replacement = replacement.empty() || title.find('`') != std::string::npos;
        if (place.line == 0 || is_library_path(place.path)) continue;
        fixes.push_back({shows_replacement ? title : format("{}: `{}`", title, replacement),
                         site_of_place(workspace.files, project, place), replacement});
    }
    // These two are no suggestions, since it takes more than the checker has at hand to place them.
    if (const std::string import = quoted_after(message, "import it: `"); !import.empty())
        fixes.push_back(import_fix(*workspace.files.text(site.path), site, import));
    if (const std::string name = quoted_after(message, "if that is intended, call it `"); !name.empty()) {
        const std::optional<View> view = workspace.view_of_name(site.path, site.begin);
        if (const ide::Occurrence* unused =
                view ? view->analysis().index().at(view->file->first_offset + site.begin) : nullptr) {
            const auto [span, replacement] = ide::renamed(view->analysis(), *unused, name);
            fixes.push_back({format("call it `{}`", name), site_of(view->analysis(), span), replacement});
        }
    }
    return fixes;
}

}  // namespace

std::map<std::string, Json> diagnostics_by_file(Workspace& workspace) {
    std::map<std::string, Json> by_file;
    for (const auto& [path, document] : workspace.files.documents()) by_file[path] = Json::array();
    for (Project* project : workspace.open_projects()) {
        for (const Message& message : project->messages()) {
            const std::string path = site_of_place(workspace.files, *project, message.primary.place).path;
            Json diagnostic = diagnostic_json(workspace.files, *project, message);
            // Programs may share a module.
            Json& list = by_file[path];
            if (std::find(list.begin(), list.end(), diagnostic) == list.end()) list.push_back(std::move(diagnostic));
        }
    }
    return by_file;
}

Json code_actions(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const ide::TextRange range = to_range(*subject.text, params.at("range"));
    const Json only = params.value("/context/only"_json_pointer, Json());
    Json actions = Json::array();
    if (only.is_array() && std::find(only.begin(), only.end(), "quickfix") == only.end()) return actions;
    FileSystem& files = workspace.files;
    Project& project = workspace.project_of(subject.path);
    for (const Message& message : project.messages()) {
        const Site site = site_of_place(files, project, message.primary.place);
        if (site.path != subject.path || site.end < range.begin || site.begin > range.end) continue;
        const std::vector<QuickFix> fixes = fixes_for(workspace, project, message, site);
        for (const auto& [title, where, replacement] : fixes) {
            Json changes = Json::object();
            changes[files.uri_of(where.path)].push_back(
                edit_json(*files.text(where.path), where.begin, where.end, replacement));
            actions.push_back({{"title", title},
                               {"kind", "quickfix"},
                               {"isPreferred", fixes.size() == 1},
                               {"diagnostics", Json::array({diagnostic_json(files, project, message)})},
                               {"edit", {{"changes", std::move(changes)}}}});
        }
    }
    return actions;
}

}  // namespace umber::lsp
