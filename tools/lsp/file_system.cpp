#include "tools/lsp/file_system.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "frontend/syntax/limits.h"
#include "tools/lib/decode_source.h"
#include "tools/lib/files.h"
#include "tools/lsp/uri.h"

namespace umber::lsp {
namespace {

namespace fs = std::filesystem;

std::string decoded(std::string bytes) {
    SourceMap sources;
    Diagnostics unheard;
    decode_source("", std::move(bytes), sources, unheard);
    // A file that is refused for one byte is still there, for the error to point into.
    const SourceFile* file = sources.file_of({1, 1});
    return file != nullptr ? std::string(file->text) : "";
}

}  // namespace

std::string canonical_folder(const std::string& folder) {
    std::string real = real_path(folder);
    std::error_code error;
    if (real.empty()) real = fs::weakly_canonical(fs::absolute(folder, error), error);
    if (real.empty()) real = folder;
    return real.ends_with('/') ? real : real + '/';
}

std::string canonical_path(const std::string& path) {
    if (!is_on_disk(path)) return path;
    const std::string folder(folder_of(path));
    return canonical_folder(folder) + path.substr(folder.size());
}

std::string FileSystem::path_of(const std::string& uri) const {
    const std::optional<std::string> path = file_path_of(uri);
    if (!path) return uri;
    std::string in_library = library_path_of(*path);
    return in_library.empty() ? canonical_path(*path) : in_library;
}

std::string FileSystem::uri_of(const std::string& path) {
    if (const auto open = documents_.find(path); open != documents_.end()) return open->second.uri;
    if (is_library_path(path)) return file_uri_of(library_.path_on_disk(path));
    if (!is_on_disk(path)) return path;
    for (auto known = spellings_.rbegin(); known != spellings_.rend(); ++known) {
        if (path.starts_with(known->first)) return file_uri_of(known->second + path.substr(known->first.size()));
    }
    return file_uri_of(path);
}

void FileSystem::learn_spelling(const std::string& folder) {
    spellings_[canonical_folder(folder)] = folder.ends_with('/') ? folder : folder + '/';
}

void FileSystem::set_document(const std::string& uri, int64_t version, Text text) {
    if (const std::optional<std::string> path = file_path_of(uri)) learn_spelling(std::string(folder_of(*path)));
    documents_[path_of(uri)] = {uri, version, std::make_shared<const Text>(std::move(text)), ++edits_};
}

Stamp FileSystem::stamp(const std::string& path) const {
    const auto open = documents_.find(path);
    return open != documents_.end() ? open->second.stamp : saved_stamp(path);
}

Stamp saved_stamp(const std::string& path) {
    struct stat status {};
    if (!is_on_disk(path) || ::stat(path.c_str(), &status) != 0) return 0;
    Stamp stamp = hash_mix(0, status.st_ino);
    for (const int64_t part : {status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec})
        stamp = hash_mix(stamp, static_cast<uint64_t>(part));
    return stamp;
}

std::optional<std::string> FileSystem::bytes(const std::string& path) const {
    if (const auto open = documents_.find(path); open != documents_.end()) return open->second.text->content();
    if (!is_on_disk(path) || !is_regular_file(path)) return std::nullopt;
    FileContents contents = read_file(path, syntax::kMaxFileBytes);
    return contents.error == 0 ? std::optional(std::move(contents.bytes)) : std::nullopt;
}

std::shared_ptr<const Text> FileSystem::text(const std::string& path) {
    if (const auto open = documents_.find(path); open != documents_.end()) return open->second.text;
    auto& [known_stamp, known_text] = saved_texts_[path];
    if (const Stamp now = stamp(path); known_text == nullptr || known_stamp != now) {
        const SourceFile* built_in = is_library_path(path) ? library_file(path) : nullptr;
        known_stamp = now;
        known_text = std::make_shared<const Text>(built_in != nullptr ? std::string(built_in->text)
                                                                      : decoded(bytes(path).value_or("")));
    }
    return known_text;
}

std::vector<std::string> FileSystem::sources_in(const std::string& folder, bool is_recursive) const {
    // An editor may have been started in a home folder.
    constexpr size_t kMostEntries = 200'000;
    std::set<std::string> paths;
    for (const auto& [path, document] : documents_) {
        if (path.ends_with(".umb") && (is_recursive ? path.starts_with(folder) : folder_of(path) == folder))
            paths.insert(path);
    }
    std::error_code error;
    fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied, error);
    for (size_t count = 0; !error && at != end(at) && count < kMostEntries; at.increment(error), ++count) {
        const std::string& path = at->path().native();
        if (!is_recursive || path[folder_of(path).size()] == '.') at.disable_recursion_pending();
        if (path.ends_with(".umb") && library_path_of(path).empty()) paths.insert(path);
    }
    return {paths.begin(), paths.end()};
}

}  // namespace umber::lsp
