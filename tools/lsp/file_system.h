// The disk, with the editor's unsaved texts laid over it.
//
// A file goes by one path, whatever URI or link leads to it: the real path of its folder, and then its name. A document
// that is no file goes by its URI, and one of the standard library by the compiler's name for it.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>

#include "tools/lsp/library_folder.h"
#include "tools/lsp/text.h"

namespace umber::lsp {

/// Changes whenever a file does.
using Stamp = uint64_t;
/// Of what is on disk; 0 if nothing is.
Stamp saved_stamp(const std::string& path);

struct Document {
    std::string uri;
    int64_t version = 0;
    std::shared_ptr<const Text> text;
    Stamp stamp = 0;
};

/// The one path of a file that may not exist.
std::string canonical_path(const std::string& path);
/// The one path of a folder, with a slash at its end.
std::string canonical_folder(const std::string& folder);
inline bool is_on_disk(const std::string& path) { return path.starts_with('/'); }

class FileSystem {
public:
    std::string path_of(const std::string& uri) const;
    /// As the editor would spell it, so that it does not take an open file for another.
    std::string uri_of(const std::string& path);
    /// Notes how the editor spells a folder.
    void learn_spelling(const std::string& folder);

    const std::map<std::string, Document>& documents() const { return documents_; }
    void set_document(const std::string& uri, int64_t version, Text text);
    void close_document(const std::string& path) { documents_.erase(path); }

    Stamp stamp(const std::string& path) const;
    /// For the compiler.
    std::optional<std::string> bytes(const std::string& path) const;
    /// As the compiler decodes it. Empty for what cannot be read.
    std::shared_ptr<const Text> text(const std::string& path);

    /// The `.umb` files of a folder, unsaved ones included, in order. Hidden folders are left out.
    std::vector<std::string> sources_in(const std::string& folder, bool is_recursive) const;

private:
    std::map<std::string, Document> documents_;
    std::map<std::string, std::pair<Stamp, std::shared_ptr<const Text>>> saved_texts_;
    std::map<std::string, std::string> spellings_;  ///< By canonical folder.
    LibraryFolder library_;
    Stamp edits_ = 0;
};

/// What something was worked out from. Comparing stamps needs no help from the editor to notice a change on disk.
class Inputs {
public:
    void add(const std::string& path, Stamp stamp) { stamps_.try_emplace(path, stamp); }

    template <class StampOf>
    bool are_unchanged(StampOf stamp_of) const {
        return std::ranges::all_of(stamps_, [&](const auto& input) { return stamp_of(input.first) == input.second; });
    }

private:
    std::map<std::string, Stamp> stamps_;
};

}  // namespace umber::lsp
