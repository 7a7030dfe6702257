#pragma once

#include <string>
#include <string_view>

namespace umber::cli {

/// The folder of the package that holds the current one, for a command that is given no path. Throws a `Failure` with
/// `help` if there is none. `verb` is what the command does.
std::string enclosing_package(std::string_view verb, const std::string& help);

}  // namespace umber::cli
