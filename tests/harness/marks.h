// The `//~` comments with which a case says what must be reported on a line. docs/testing.md describes them.
#pragma once

#include <string>
#include <vector>

#include "tools/lib/compiler.h"

namespace umber::harness {

struct Expectation {
    std::string path;
    uint32_t line = 0;  ///< 0 for a diagnostic that lies in no file.
    bool is_error = true;
    std::string code;
    std::vector<std::string> words;
    uint32_t other_line = 0;  ///< Of a race. Either access may come first.
};

/// The `//~` marks of a file, and its `//@ error` and `//@ warning` lines.
std::vector<Expectation> find_expectations(const std::string& path, const std::string& text);

/// A line for each expectation that no message meets, and for each message that none expects.
std::string compare(const std::vector<Expectation>& expectations, std::vector<Message> messages, bool judge_warnings);

bool is_same_file(const std::string& a, const std::string& b);

}  // namespace umber::harness
