#include "tools/cli/enclosing_package.h"

#include <filesystem>

#include "ir/support/format.h"
#include "tools/cli/failure.h"
#include "tools/lib/packages/manifest.h"

namespace umber::cli {

std::string enclosing_package(std::string_view verb, const std::string& help) {
    std::error_code error, ignored;
    for (std::filesystem::path folder = std::filesystem::current_path(error); !error; folder = folder.parent_path()) {
        if (is_regular_file(folder / packages::kManifestName, ignored)) return proximate(folder, error);
        if (!folder.has_relative_path()) break;
    }
    throw bad_usage(format("this folder is not in a package, so there is nothing to {}", verb), help);
}

}  // namespace umber::cli
