// The standard library lies inside the executable, and an editor can only open files. So its source is written out, to
// a folder of the user's cache that is named for the contents.
#pragma once

#include <string>

#include "ir/support/source_map.h"

namespace umber::lsp {

/// Whether the compiler would call one of the library's files this. Every other file's path is absolute, or a URI.
inline bool is_library_path(const std::string& path) { return path.starts_with("std/"); }
/// Null if the library has none of that path.
const SourceFile* library_file(const std::string& path);
/// For a file in the folder of any version of Umber, such as `std/option.umb`. Otherwise empty.
std::string library_path_of(const std::string& path_on_disk);

class LibraryFolder {
public:
    /// Where a file of the library can be opened. It is written if it is not there as it should be.
    std::string path_on_disk(const std::string& library_path);

private:
    std::string folder_;  ///< Once it is known. It ends in a slash.
};

}  // namespace umber::lsp
