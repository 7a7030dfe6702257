// The programs in the manual's `rust` blocks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace umber::diagnostics_test {

struct Example {
    uint32_t line = 0;  ///< Of the opening fence.
    std::string source;
    std::vector<std::string> codes;  ///< What it must report.
};

std::vector<Example> find_examples(const std::string& markdown);

/// Whether `word` looks like `E0308` or `W0001`.
bool is_code(std::string_view word);

}  // namespace umber::diagnostics_test
