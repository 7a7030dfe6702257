// Compares what the compiler reports with what a case's comments say. docs/testing.md describes them.
#pragma once

#include <string>
#include <vector>

namespace umber::diagnostics_test {

/// Everything in which the compiler departs from what the case expects, with its whole output. Empty if nothing.
std::string judge_case(const std::string& path, const std::string& text);

/// The same for a program that must report the errors `codes`, anywhere and any number of times, and no others.
std::string judge_example(const std::string& text, const std::vector<std::string>& codes);

}  // namespace umber::diagnostics_test
