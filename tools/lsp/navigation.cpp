// Requests that lead from one place to others.
#include <cctype>

#include "frontend/ide/hover.h"
#include "frontend/ide/outline.h"
#include "tools/lsp/requests.h"

namespace umber::lsp {
namespace {

/// Calls `answer` with the name at the cursor, or gives null.
template <class Answer>
Json about_name(Workspace& workspace, const Json& params, Answer answer) {
    const Subject subject(workspace, params);
    const uint32_t cursor = subject.cursor(params);
    const std::optional<View> view = workspace.view_of_name(subject.path, cursor);
    const ide::Occurrence* name = view ? view->analysis().index().at(view->file->first_offset + cursor) : nullptr;
    return name != nullptr ? answer(*view, *name) : Json();
}

Json go_to(Workspace& workspace, const Json& params, Span (*find)(ide::Analysis&, const ide::Occurrence&)) {
    return about_name(workspace, params, [&](const View& view, const ide::Occurrence& name) {
        const Span found = find(view.analysis(), name);
        return found ? Json::array({location_json(workspace.files, site_of(view.analysis(), found))}) : Json();
    });
}

/// `Self` and `super` mean an item without naming it.
bool spells_name(const ide::Analysis& analysis, const ide::Occurrence& use) {
    return use.def == nullptr || !ide::is_path_keyword(analysis.sources().text(use.span));
}

Json nested_symbols(const Text& text, const std::vector<ide::OutlineItem>& items) {
    Json symbols = Json::array();
    for (const ide::OutlineItem& item : items) {
        symbols.push_back({{"name", item.name},
                           {"detail", item.detail},
                           {"kind", kinds_of(item.role).symbol},
                           {"range", range_json(text, item.whole.begin, item.whole.end)},
                           {"selectionRange", range_json(text, item.name_range.begin, item.name_range.end)},
                           {"children", nested_symbols(text, item.children)}});
    }
    return symbols;
}

/// Whether the letters of `query` come in `name` in that order, in either case.
bool matches_query(std::string_view name, std::string_view query) {
    const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
    for (const char letter : name) {
        if (!query.empty() && lower(letter) == lower(query.front())) query.remove_prefix(1);
    }
    return query.empty();
}

struct FlatSymbols {
    FileSystem& files;
    std::string query;
    bool has_impls;
    Json list = Json::array();

    void add(const std::string& path, const std::vector<ide::OutlineItem>& items, const std::string& container) {
        for (const ide::OutlineItem& item : items) {
            if ((has_impls || item.role != ide::Role::Impl) && matches_query(item.name, query)) {
                list.push_back(
                    {{"name", item.name},
                     {"kind", kinds_of(item.role).symbol},
                     {"containerName", container},
                     {"location", location_json(files, {path, item.name_range.begin, item.name_range.end})}});
            }
            add(path, item.children, item.name);
        }
    }
};

}  // namespace

Json definition(Workspace& workspace, const Json& params) { return go_to(workspace, params, ide::definition_of); }

Json type_definition(Workspace& workspace, const Json& params) {
    return go_to(workspace, params, ide::type_definition_of);
}

Json references(Workspace& workspace, const Json& params) {
    const bool wants_declaration = params.value("/context/includeDeclaration"_json_pointer, true);
    return about_name(workspace, params, [&](const View& view, const ide::Occurrence& name) {
        std::set<Site> sites;
        if (wants_declaration && name.origin) sites.insert(site_of(view.analysis(), name.origin));
        for (const Uses& uses : workspace.find_uses(view, name)) {
            for (const ide::Occurrence* use : uses.occurrences) {
                if ((wants_declaration || !use->is_declaration()) && spells_name(uses.analysis(), *use))
                    sites.insert(site_of(uses.analysis(), use->span));
            }
        }
        Json locations = Json::array();
        for (const Site& site : sites) locations.push_back(location_json(workspace.files, site));
        return locations;
    });
}

Json document_highlights(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    return about_name(workspace, params, [&](const View& view, const ide::Occurrence& name) {
        Json highlights = Json::array();
        const Span file = view.file->span();
        for (const ide::Occurrence& use : view.analysis().index().occurrences()) {
            const bool is_same = name.origin ? use.origin == name.origin : use.def == name.def;
            if (!is_same || use.span.begin < file.begin || use.span.end > file.end) continue;
            highlights.push_back(
                {{"range", range_json(*subject.text, use.span.begin - file.begin, use.span.end - file.begin)}});
        }
        return highlights;
    });
}

Json document_symbols(Workspace& workspace, const Json& params) {
    const Subject subject(workspace, params);
    const std::vector<ide::OutlineItem> items = ide::outline_of(subject.text->content());
    if (workspace.client.nests_symbols) return nested_symbols(*subject.text, items);
    FlatSymbols symbols{workspace.files, "", true};
    symbols.add(subject.path, items, "");
    return std::move(symbols.list);
}

Json workspace_symbols(Workspace& workspace, const Json& params) {
    // The editor asks again as the query grows.
    constexpr size_t kEnough = 2000;
    FlatSymbols symbols{workspace.files, params.at("query").get<std::string>(), false};
    for (const std::string& path : workspace.source_files()) {
        if (symbols.list.size() < kEnough)
            symbols.add(path, ide::outline_of(workspace.files.text(path)->content()), "");
    }
    return std::move(symbols.list);
}

}  // namespace umber::lsp
