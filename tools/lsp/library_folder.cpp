#include "tools/lsp/library_folder.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "frontend/ide/doc_comments.h"
#include "frontend/standard_library.h"
#include "stdlib/stdlib.h"
#include "tools/lib/files.h"
#include "tools/lib/packages/git.h"

namespace umber::lsp {
namespace {

constexpr std::string_view kFolderPrefix = "/umber-std-";
constexpr size_t kHashDigits = 16;

std::vector<const SourceFile*> library_files() { return ide::files_of(stdlib::standard_library().sources); }

/// Read-only, and whole or not at all. Returns whether it is there now.
bool write_library_file(const std::string& path, std::string_view text) {
    if (read_file(path, text.size()).bytes == text) return true;
    std::error_code error;
    std::filesystem::create_directories(folder_of(path), error);
    std::string temporary = path + "-XXXXXX";
    Descriptor file(::mkstemp(temporary.data()));
    if (!file) return false;
    const bool is_whole = ::write(file.get(), text.data(), text.size()) == static_cast<ssize_t>(text.size());
    std::filesystem::permissions(temporary, std::filesystem::perms::owner_read, error);
    if (is_whole && file.close() && ::rename(temporary.c_str(), path.c_str()) == 0) return true;
    ::unlink(temporary.c_str());
    return false;
}

/// Gives the folder that it wrote into `parent`, or nothing.
std::string write_library(const std::string& parent) {
    uint64_t hash = 0;
    for (const SourceFile* file : library_files())
        hash = XXH3_64bits_withSeed(file->text.data(), file->text.size(), hash);
    const std::string folder = format("{}{}{:0{}x}/", parent, kFolderPrefix, hash, kHashDigits);
    for (const SourceFile* file : library_files()) {
        if (!write_library_file(folder + file->path, file->text)) return "";
    }
    return real_path(folder) + "/";
}

}  // namespace

const SourceFile* library_file(const std::string& path) {
    for (const SourceFile* file : library_files()) {
        if (file->path == path) return file;
    }
    return nullptr;
}

std::string library_path_of(const std::string& path_on_disk) {
    const size_t folder = path_on_disk.rfind(kFolderPrefix), length = kFolderPrefix.size() + kHashDigits + 1;
    if (folder == std::string::npos || folder + length > path_on_disk.size()) return "";
    std::string path = path_on_disk.substr(folder + length);
    return is_library_path(path) ? path : "";
}

std::string LibraryFolder::path_on_disk(const std::string& library_path) {
    if (!folder_.empty() && is_regular_file(folder_ + library_path)) return folder_ + library_path;
    const std::string cache = packages::cache_folder();
    folder_ = cache.empty() ? "" : write_library(cache);
    if (folder_.empty()) {
        std::error_code error;
        std::string scratch = std::filesystem::temp_directory_path(error) / "umber-XXXXXX";
        if (!error && ::mkdtemp(scratch.data()) != nullptr) folder_ = write_library(scratch);
    }
    return folder_.empty() ? "/" + library_path : folder_ + library_path;
}

}  // namespace umber::lsp
