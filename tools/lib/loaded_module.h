#pragma once

#include <map>
#include <mutex>

#include "frontend/checked_module.h"
#include "tools/lib/compiler.h"

namespace umber {

/// What `Compiler::load` keeps. Only its memory of files changes afterwards.
class LoadedModule {
public:
    /// A file's bytes, or nothing if there is no such file.
    using File = std::optional<std::string>;

    /// Null if `path` has never been asked for.
    const File* known_file(const std::string& path) const {
        const std::lock_guard lock(mutex_);
        const auto found = known_files_.find(path);
        return found != known_files_.end() ? &found->second : nullptr;
    }
    /// If two threads read a file at once, both go on with what the first saw.
    const File& remember(const std::string& path, File file) const {
        const std::lock_guard lock(mutex_);
        return known_files_.emplace(path, std::move(file)).first->second;
    }

    Source source;  ///< With its text.
    std::vector<std::string> include_folders;
    frontend::ReadFile read_file;
    std::vector<frontend::Package> packages;
    std::optional<frontend::CheckedModule> checked;  ///< None for IR.
    /// As in `CompileResult`: what every instantiation depends on.
    std::vector<std::string> files;
    std::vector<std::string> missing_files;

private:
    mutable std::mutex mutex_;
    mutable std::map<std::string, File> known_files_;
};

}  // namespace umber
