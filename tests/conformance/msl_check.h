#pragma once

#include <string>
#include <vector>

namespace umber::conformance {

/// Adds tests in which clang type-checks the MSL of all `cases` against tests/conformance/metal_stdlib, and checks that
/// each buffer's layout is the one in reflection.
void add_msl_tests(const std::string& root, const std::vector<std::string>& cases);

}  // namespace umber::conformance
