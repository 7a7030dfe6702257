#include "tools/lib/source_names.h"

#include "tools/lib/files.h"

namespace umber {
namespace {

/// Ends in a slash. A folder that is not on the disk keeps its name.
std::string resolved(std::string_view folder) {
    std::string real = real_path(std::string(folder));
    if (real.empty()) real = folder;
    return real.ends_with('/') ? real : real + "/";
}

}  // namespace

SourceNames::SourceNames(const std::vector<frontend::Package>& packages,
                         const std::vector<std::string>& include_folders) {
    roots_.push_back({resolved(folder_of(packages.front().root_path))});
    for (const frontend::Package& package : packages) {
        for (const auto& [name, index] : package.dependencies) {
            roots_.push_back({resolved(folder_of(packages[index].root_path)), name + "/"});
        }
    }
    for (const std::string& folder : include_folders) roots_.push_back({resolved(folder)});
}

std::string SourceNames::operator()(const std::string& path) const {
    const std::string folder = resolved(folder_of(path));
    const Root* nearest = nullptr;
    for (const Root& root : roots_) {
        const bool is_nearer = nearest == nullptr || root.folder.size() > nearest->folder.size();
        if (is_nearer && folder.starts_with(root.folder)) nearest = &root;
    }
    const std::string name = path.substr(folder_of(path).size());
    return nearest == nullptr ? name : nearest->prefix + folder.substr(nearest->folder.size()) + name;
}

}  // namespace umber
