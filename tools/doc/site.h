// A package's doc comments as pages of HTML (target `umber_doc`). docs/doc-comments.md describes them.
#pragma once

#include <string>
#include <vector>

#include "tools/lib/compiler.h"

namespace umber::doc {

struct Subject {
    std::string path;  ///< A source file, a package's folder or its manifest. Empty for the standard library alone.
    bool shows_private = false;
};

struct SiteFile {
    std::string name;  ///< All lie in one folder, so that a link is the same from every page.
    std::string text;
};

struct Site {
    CompileResult report;         ///< What `umber check` says, and the links that lead nowhere.
    std::vector<SiteFile> files;  ///< Empty after a failure.
};

/// The site also has the package's dependencies and the standard library, so it needs no network.
Site make_site(const Compiler& compiler, const Subject& subject, const CompileOptions& options);

}  // namespace umber::doc
