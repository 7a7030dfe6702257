// A module's file means nothing alone. This finds the files whose `mod name;` lead to it, from their syntax.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/lsp/file_system.h"

namespace umber::lsp {

class RootFinder {
public:
    explicit RootFinder(FileSystem& files) : files_(files) {}

    /// The programs that a file is part of: open ones first, then a package's root. Itself, if there are no others.
    std::vector<std::string> roots_of(const std::string& path);
    /// Call this when files may have changed.
    void forget_folders() { listings_.clear(); }

private:
    const std::vector<std::string>& modules_declared_in(const std::string& path);
    const std::vector<std::string>& listing_of(const std::string& folder);
    bool loads(const std::string& parent, const std::string& folder, const std::string& path);
    std::vector<std::string> ancestors_of(const std::string& path);

    FileSystem& files_;
    /// By file, such as `a` for `mod a;` and `a/b` for `mod a { mod b; }`.
    std::map<std::string, std::pair<Stamp, std::vector<std::string>>> modules_;
    std::map<std::string, std::vector<std::string>> listings_;  ///< By folder.
};

}  // namespace umber::lsp
