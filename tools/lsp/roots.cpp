#include "tools/lsp/roots.h"

#include <algorithm>

#include "frontend/ide/outline.h"
#include "tools/lib/files.h"
#include "tools/lib/packages/manifest.h"

namespace umber::lsp {
namespace {

void add_module_files(const std::vector<ide::OutlineItem>& items, const std::string& prefix,
                      std::vector<std::string>& stems) {
    for (const ide::OutlineItem& item : items) {
        if (item.role != ide::Role::Module) continue;
        const std::string stem = prefix + std::string(ide::without_escape(item.name));
        if (item.is_in_own_file) stems.push_back(stem);
        add_module_files(item.children, stem + "/", stems);
    }
}

std::string_view parent_folder(std::string_view folder) { return folder_of(folder.substr(0, folder.size() - 1)); }

}  // namespace

const std::vector<std::string>& RootFinder::modules_declared_in(const std::string& path) {
    auto& [known_stamp, stems] = modules_[path];
    if (const Stamp now = files_.stamp(path); known_stamp != now) {
        known_stamp = now;
        stems.clear();
        const std::shared_ptr<const Text> text = files_.text(path);
        if (text->content().find("mod") != std::string::npos)
            add_module_files(ide::outline_of(text->content()), "", stems);
    }
    return stems;
}

const std::vector<std::string>& RootFinder::listing_of(const std::string& folder) {
    const auto [known, is_new] = listings_.try_emplace(folder);
    if (is_new) known->second = files_.sources_in(folder, false);
    return known->second;
}

/// `folder` is where the modules of `parent` lie.
bool RootFinder::loads(const std::string& parent, const std::string& folder, const std::string& path) {
    for (const std::string& declared : modules_declared_in(parent)) {
        const std::string stem = folder + declared, flat = stem + ".umb", nested = stem + "/mod.umb";
        if (path == flat || path == nested) return true;
        if (path.starts_with(stem + "/") && (loads(flat, stem + "/", path) || loads(nested, stem + "/", path)))
            return true;
    }
    return false;
}

/// The files that would load `path` if they were compiled.
std::vector<std::string> RootFinder::ancestors_of(const std::string& path) {
    std::vector<std::string> ancestors;
    for (std::string folder(folder_of(path)); !folder.empty(); folder = std::string(parent_folder(folder))) {
        for (const std::string& parent : listing_of(folder)) {
            if (parent != path && loads(parent, folder, path)) ancestors.push_back(parent);
        }
        // No module is above its package, or is called `my-game`.
        const bool is_name = folder.find_first_of(" -.", parent_folder(folder).size()) == std::string::npos;
        if (!is_name || is_regular_file(folder + std::string(packages::kManifestName))) break;
    }
    return ancestors;
}

std::vector<std::string> RootFinder::roots_of(const std::string& path) {
    std::vector<std::string> roots = is_on_disk(path) ? ancestors_of(path) : std::vector<std::string>();
    std::erase_if(roots, [&](const std::string& parent) { return !ancestors_of(parent).empty(); });
    if (roots.empty()) return {path};
    std::ranges::stable_sort(roots, {}, [&](const std::string& root) {
        return std::pair(!files_.documents().contains(root), stem_of(root) != "lib");
    });
    return roots;
}

}  // namespace umber::lsp
