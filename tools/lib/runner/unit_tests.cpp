#include "tools/lib/unit_tests.h"

#include <algorithm>
#include <set>

#include "backends/interpreter/codes.h"
#include "tools/lib/files.h"
#include "tools/lib/find_sources.h"

namespace umber {
namespace {

std::set<std::string> modules_of(const std::vector<TestProgram>& programs, const std::set<std::string>& passed_over) {
    std::set<std::string> modules;
    for (const TestProgram& program : programs) {
        if (passed_over.contains(real_path(program.path))) continue;
        for (const std::string& file : program.compiled.tests.module_files) modules.insert(real_path(file));
    }
    return modules;
}

void drop_modules(std::vector<TestProgram>& programs) {
    // A module that was compiled as a program looked for its own modules in the wrong folder, so it has no say.
    const std::set<std::string> modules = modules_of(programs, modules_of(programs, {}));
    std::erase_if(programs, [&](const TestProgram& program) { return modules.contains(real_path(program.path)); });
}

void reject_unused_definitions(const std::vector<TestProgram>& programs) {
    for (const std::string& name : programs.front().compiled.tests.unused_definitions) {
        const auto lacks_it = [&](const TestProgram& program) {
            const std::vector<std::string>& unused = program.compiled.tests.unused_definitions;
            return program.compiled.ok() && std::find(unused.begin(), unused.end(), name) != unused.end();
        };
        if (std::all_of(programs.begin(), programs.end(), lacks_it))
            throw BadInputs{format("`-D {}` names no `#[option]` or `#[spec]` constant", name)};
    }
}

/// Whether Rust would panic here. A race, say, is a mistake that no test can expect.
bool is_panic(const Message& fault) {
    return fault.code == codes::kFaultAssertion.id || fault.code == codes::kFaultIndex.id ||
           fault.code == codes::kFaultDivision.id;
}

/// Empty if the faults are what `#[should_panic]` asks for.
std::string unmet_expectation(const std::vector<Message>& faults, const std::string& expected) {
    if (faults.empty()) return "the test should panic, but did not";
    if (!std::all_of(faults.begin(), faults.end(), is_panic)) return "this fault is not a panic that a test can expect";
    const auto is_expected = [&](const Message& fault) { return fault.text.find(expected) != std::string::npos; };
    if (std::any_of(faults.begin(), faults.end(), is_expected)) return "";
    return format("the test panicked, but its message lacks \"{}\"", expected);
}

}  // namespace

TestSuite compile_tests(const Compiler& compiler, const std::vector<std::string>& paths, const CompileOptions& options,
                        DeviceKind device) noexcept {
    TestSuite suite;
    try {
        CompileOptions for_tests = options;
        for_tests.tests = for_tests.reflect = true;
        for_tests.target = device == DeviceKind::Cpu ? Target::Interpreter : Target::Spirv;
        for_tests.checks = Checks::Debug;
        // A module of its own asks only for the features that the test needs.
        for_tests.output_per_entry = true;
        for (const std::string& path : find_sources(paths))
            suite.programs.push_back({path, compiler.compile({path}, for_tests)});
        drop_modules(suite.programs);
        if (!suite.programs.empty()) reject_unused_definitions(suite.programs);
        return suite;
    } catch (BadInputs& mistake) {
        return {Status::BadRequest, std::move(mistake.message)};
    } catch (...) {
        return {Status::OutOfMemory, "out of memory"};  // Short enough to need none.
    }
}

bool TestFilter::selects(const TestCase& test) const {
    const auto matches = [&](const std::string& text) {
        return is_exact ? test.name == text : test.name.find(text) != std::string::npos;
    };
    return (names.empty() || std::any_of(names.begin(), names.end(), matches)) &&
           std::none_of(skipped.begin(), skipped.end(), matches) && (ignored != Ignored::Only || test.ignore_reason);
}

TestResult run_test(Runner& runner, const TestProgram& program, const TestCase& test) noexcept {
    try {
        TestResult result{.run = runner.dispatch(program.compiled, {.entry = test.name})};
        const RunResult& run = result.run;
        result.status = run.status;
        if (!run.ok() && run.faults.empty()) {
            result.reason = run.error;
        } else if (!run.validation_messages.empty()) {
            result.status = Status::InternalError;
            result.reason = run.validation_messages.front();
        } else if (test.expected_panic) {
            result.reason = unmet_expectation(run.faults, *test.expected_panic);
            result.status = result.reason.empty() ? Status::Success : Status::ProgramError;
        }
        return result;
    } catch (...) {
        return {Status::OutOfMemory, "out of memory"};
    }
}

}  // namespace umber
