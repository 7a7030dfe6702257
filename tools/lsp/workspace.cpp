#include "tools/lsp/workspace.h"

#include "tools/lib/files.h"
#include "tools/lib/packages/manifest.h"

namespace umber::lsp {

Site site_of(const ide::Analysis& analysis, Span span) {
    const SourceFile& file = *analysis.sources().file_of(span);
    return {canonical_path(file.path), span.begin - file.first_offset, span.end - file.first_offset};
}

Workspace::Workspace(const std::vector<std::string>& include_folders) {
    for (const std::string& folder : include_folders) include_folders_.push_back(canonical_folder(folder));
}

void Workspace::refresh() {
    roots_.forget_folders();
    const std::vector<Project*> open = open_projects();
    std::erase_if(projects_, [&](const auto& entry) { return std::ranges::count(open, entry.second.get()) == 0; });
    for (Project* project : open) project->refresh();
}

std::vector<Project*> Workspace::open_projects() {
    std::vector<Project*> open;
    for (const auto& [path, document] : files.documents()) {
        Project* project = path.ends_with(".toml") ? nullptr : &project_of(path);
        if (project != nullptr && std::ranges::count(open, project) == 0) open.push_back(project);
    }
    return open;
}

Project& Workspace::project_at(const std::string& root) {
    std::unique_ptr<Project>& project = projects_[root];
    if (project == nullptr) project = std::make_unique<Project>(files, root, include_folders_);
    return *project;
}

Project& Workspace::project_of(const std::string& path) {
    return project_at(is_library_path(path) ? "std/mod.umb" : roots_.roots_of(path).front());
}

std::optional<View> Workspace::view_of(const std::string& path, const std::function<bool(const View&)>& is_useful) {
    std::optional<View> first;
    Project* project = &project_of(path);
    for (size_t configuration = 0; project->has_configuration(configuration); ++configuration) {
        for (const SourceFile* file : copies_of(path, project->analysis(configuration))) {
            const View view{project, configuration, file};
            if (!is_useful || is_useful(view)) return view;
            if (!first) first = view;
        }
    }
    if (first || project->root() == path || is_library_path(path)) return first;
    // Its root does not load it after all.
    project = &project_at(path);
    const std::vector<const SourceFile*> alone = copies_of(path, project->analysis());
    return alone.empty() ? std::nullopt : std::optional(View{project, 0, alone.front()});
}

std::optional<View> Workspace::view_of_name(const std::string& path, uint32_t offset) {
    return view_of(path, [&](const View& view) {
        return view.analysis().index().at(view.file->first_offset + offset) != nullptr;
    });
}

void Workspace::add_neighbours(const std::string& path, std::set<std::string>& paths) const {
    if (!is_on_disk(path)) return;
    std::string package(folder_of(path));
    while (!package.empty() && !is_regular_file(package + std::string(packages::kManifestName)))
        package.resize(folder_of(package.substr(0, package.size() - 1)).size());
    const std::vector<std::string> found =
        files.sources_in(package.empty() ? std::string(folder_of(path)) : package, !package.empty());
    paths.insert(found.begin(), found.end());
}

std::set<std::string> Workspace::source_files() const {
    std::set<std::string> paths;
    for (const std::string& folder : folders) {
        const std::vector<std::string> found = files.sources_in(folder, true);
        paths.insert(found.begin(), found.end());
    }
    for (const auto& [path, document] : files.documents()) {
        if (!paths.contains(path)) add_neighbours(path, paths);
        if (!is_library_path(path) && !path.ends_with(".toml")) paths.insert(path);
    }
    return paths;
}

std::vector<Uses> Workspace::find_uses(const View& view, const ide::Occurrence& occurrence) {
    if (!occurrence.origin) return {};
    const Site origin = site_of(view.analysis(), occurrence.origin);
    std::set<std::string> roots{view.project->root()};
    if (occurrence.def != nullptr) {
        // Any program that uses an item spells its name somewhere.
        const std::string_view name = view.analysis().sources().text(occurrence.origin);
        const std::string_view alias = view.analysis().sources().text(occurrence.span);
        std::set<std::string> paths = source_files();
        if (!paths.contains(origin.path)) add_neighbours(origin.path, paths);
        for (const std::string& path : paths) {
            const std::string& text = files.text(path)->content();
            if (text.find(name) == std::string::npos && text.find(alias) == std::string::npos) continue;
            for (std::string& root : roots_.roots_of(path)) roots.insert(std::move(root));
        }
    }

    std::vector<Uses> found;
    for (const std::string& root : roots) {
        Project& project = project_at(root);
        for (size_t configuration = 0; project.has_configuration(configuration); ++configuration) {
            Uses uses{&project, configuration};
            for (const SourceFile* file : copies_of(origin.path, uses.analysis())) {
                for (const ide::Occurrence& use : uses.analysis().index().occurrences()) {
                    if (use.origin.begin == file->first_offset + origin.begin) uses.occurrences.push_back(&use);
                }
            }
            if (!uses.occurrences.empty()) found.push_back(std::move(uses));
        }
    }
    return found;
}

}  // namespace umber::lsp
