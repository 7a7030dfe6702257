#include "tools/lib/find_sources.h"

#include <filesystem>
#include <set>

#include "ir/support/format.h"
#include "tools/lib/files.h"
#include "tools/lib/packages/manifest.h"

namespace umber {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_search(const fs::path& path, std::error_code error) {
    throw BadInputs{format("cannot read `{}`: {}", path.string(), describe_error(error.value()))};
}

/// Links to folders are not followed, so there is no cycle to meet.
void add_sources_below(const fs::path& folder, std::vector<std::string>& files) {
    std::error_code error;
    std::set<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error))
        entries.insert(*entry);
    if (error) cannot_search(folder, error);
    for (const fs::directory_entry& entry : entries) {
        const fs::path& path = entry.path();
        if (path.filename().native().starts_with('.')) continue;
        if (entry.is_directory(error) && !entry.is_symlink(error)) add_sources_below(path, files);
        if (path.extension() == ".umb" && entry.is_regular_file(error))
            files.push_back(path.native().substr(path.native().starts_with("./") ? 2 : 0));
    }
}

}  // namespace

std::vector<std::string> find_sources(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (fs::path path : paths) {
        std::error_code error;
        const fs::file_status status = fs::status(path, error);
        if (error) cannot_search(path, error);
        const bool is_manifest = path.filename() == packages::kManifestName;
        if (is_manifest) path = path.has_parent_path() ? path.parent_path() : ".";
        if (!is_manifest && !fs::is_directory(status)) {
            files.push_back(path);
            continue;
        }
        const size_t before = files.size();
        add_sources_below(path, files);
        if (files.size() == before) throw BadInputs{format("there is no `.umb` file in `{}`", path.string())};
    }
    std::set<std::string> seen;
    std::erase_if(files, [&](const std::string& file) { return !seen.insert(real_path(file)).second; });
    return files;
}

}  // namespace umber
