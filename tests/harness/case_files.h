// Finding and reading the `.umb` files that are tests.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tools/lib/compiler.h"

namespace umber::harness {

/// A case that is written wrongly, or that does not get what it expects.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A `//@` line, with the lines that continue it.
struct Directive {
    uint32_t line = 0;
    std::string keyword;  ///< The leading letters and dashes.
    std::string rest;
};

/// Every file in and below `folder` with that extension, sorted. An empty extension matches all.
std::vector<std::string> find_files(const std::string& folder, std::string_view extension);
/// The `.umb` files among those that are not in a folder named `modules`.
std::vector<std::string> find_cases(const std::string& folder);

/// `folder/some-file.umb` is the test `folder.some_file`.
struct TestName {
    std::string suite;
    std::string name;
};
TestName test_name(const std::string& path);

std::string read_file(const std::string& path);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string_view trim(std::string_view text);
/// Splits at any of `separators`, but not between single quotes.
std::vector<std::string> split_words(std::string_view text, std::string_view separators = " ");

std::vector<Directive> find_directives(std::string_view text);

std::optional<Checks> checks_named(std::string_view name);
/// Applies `--entry`, `--checks`, `--specialize`, `--target-env`, `-D` or `-I`, the last from the folder of
/// `case_path`. Returns false for any other flag.
bool apply_compile_flag(std::string_view flag, const std::string& value, const std::string& case_path,
                        CompileOptions& options);

/// One for the whole process.
const Compiler& compiler();

}  // namespace umber::harness
