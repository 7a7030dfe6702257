// Finds and runs `#[test]` functions (target `umber_runner`). docs/unit-tests.md describes them.
#pragma once

#include <string>
#include <vector>

#include "tools/lib/runner.h"

namespace umber {

struct TestProgram {
    std::string path;
    CompileResult compiled;  ///< Its `tests` are what `run_test` takes.
};

struct TestSuite {
    /// Whether the request made sense. Each program has a status of its own.
    Status status = Status::Success;
    std::string error;
    std::vector<TestProgram> programs;
};

/// Compiles the tests of files, and of every `.umb` file in and below folders, to run on a device of the given kind.
/// A file that another of them loads with `mod` is part of that one, and no program of its own.
TestSuite compile_tests(const Compiler& compiler, const std::vector<std::string>& paths, const CompileOptions& options,
                        DeviceKind device) noexcept;

struct TestFilter {
    enum class Ignored : uint8_t { Skip, Include, Only };

    /// A test's name must contain one of these, if there are any, and none of `skipped`.
    std::vector<std::string> names;
    std::vector<std::string> skipped;
    bool is_exact = false;  ///< Whether those are whole names.
    Ignored ignored = Ignored::Skip;

    bool selects(const TestCase& test) const;
    bool ignores(const TestCase& test) const { return test.ignore_reason && ignored == Ignored::Skip; }
};

struct TestResult {
    /// `ProgramError` if the test failed. Any other error means that it could not run.
    Status status = Status::Success;
    std::string reason;  ///< Why it failed, where its faults do not say.
    RunResult run;       ///< What it printed, and its faults, expected or not.

    bool passed() const { return status == Status::Success; }
};

/// Runs one workgroup. `runner` must be of the kind that the program was compiled for.
TestResult run_test(Runner& runner, const TestProgram& program, const TestCase& test) noexcept;

}  // namespace umber
