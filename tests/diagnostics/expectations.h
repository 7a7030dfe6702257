// Compares what the compiler reports with what a case's comments say. docs/testing.md describes them.
#pragma once

#include <string>
#include <vector>

#include "tools/lib/compiler.h"

namespace umber::diagnostics_test {

struct Expectation {
    std::string path;
    uint32_t line = 0;  ///< 0 for a diagnostic that lies in no file.
    bool is_error = true;
    std::string code;
    std::vector<std::string> words;
};

/// The `//~` marks of a file, and its `//@ error` and `//@ warning` lines.
std::vector<Expectation> find_expectations(const std::string& path, const std::string& text);

/// Everything in which the compiler departs from what the case expects, with its whole output. Empty if nothing.
std::string judge_case(const std::string& path, const std::string& text);

/// The same for a program that must report the errors `codes`, anywhere and any number of times, and no others.
std::string judge_example(const std::string& text, const std::vector<std::string>& codes);

}  // namespace umber::diagnostics_test
