#pragma once

#include <string>
#include <vector>

namespace umber {

/// The caller asked for files that will not do.
struct BadInputs {
    std::string message;
};

/// The files among `paths`, and the `.umb` files in and below the folders and packages, in order and each once. Passes
/// over names that start with a dot. Throws `BadInputs`.
std::vector<std::string> find_sources(const std::vector<std::string>& paths);

}  // namespace umber
