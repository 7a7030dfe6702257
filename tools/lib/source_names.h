// What debug information calls source files. The names do not depend on where the project, its packages or the
// current folder are, so neither does the output.
#pragma once

#include <string>
#include <vector>

#include "frontend/frontend.h"

namespace umber {

class SourceNames {
public:
    /// The first package is the program.
    SourceNames(const std::vector<frontend::Package>& packages, const std::vector<std::string>& include_folders);

    /// The path from the nearest folder that is included or holds a root file. A package's has its name in front.
    std::string operator()(const std::string& path) const;

private:
    struct Root {
        std::string folder;
        std::string prefix;
    };

    std::vector<Root> roots_;
};

}  // namespace umber
