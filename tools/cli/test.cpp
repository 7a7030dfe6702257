// `umber test`.
#include <unistd.h>

#include <algorithm>

#include "ir/support/format.h"
#include "ir/support/terminal_text.h"
#include "tools/cli/commands.h"
#include "tools/cli/device_flags.h"
#include "tools/cli/enclosing_package.h"
#include "tools/cli/session.h"
#include "tools/lib/codes.h"
#include "tools/lib/unit_tests.h"

namespace umber::cli {
namespace {

std::string counted(size_t count, std::string_view noun) {
    return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// Runs tests, and tells of them as `cargo test` does.
class TestReport {
public:
    TestReport(Session& session, const TestFilter& filter, bool shows_output)
        : session_(session), filter_(filter), shows_output_(shows_output) {}

    /// Shows a program's diagnostics, and gives the tests of it that are wanted.
    std::vector<TestCase> select(const TestProgram& program) {
        print_error(program.compiled.rendered);
        session_.note_errors(program.compiled.messages);
        session_.report({program.compiled.status});
        if (!program.compiled.ok()) {
            ++broken_files_;
            return {};
        }
        std::vector<TestCase> tests = program.compiled.tests.cases;
        filtered_out_ += std::erase_if(tests, [&](const TestCase& test) { return !filter_.selects(test); });
        return tests;
    }

    void run(Runner& runner, const TestProgram& program) {
        const std::vector<TestCase> tests = select(program);
        if (tests.empty()) return;
        print(format("running {} in {}\n", counted(tests.size(), "test"), printable(program.path)));
        for (const TestCase& test : tests) {
            // The name comes first, so that a test which hangs a device can be told.
            print(format("test {} ... ", test.name));
            if (filter_.ignores(test)) {
                ++ignored_;
                const std::string& reason = *test.ignore_reason;
                print(styled(reason.empty() ? "ignored" : "ignored, " + reason, TextStyle::Warning) + '\n');
            } else {
                record(test, run_test(runner, program, test));
            }
        }
        print("\n");
    }

    void finish() const {
        print(details_);
        if (failed_ != 0) print(format("failures:\n{}\n", failures_));
        if (broken_files_ != 0) print(format("{} did not compile\n", counted(broken_files_, "file")));
        if (ignored_ != 0) print(format("{} ignored\n", ignored_));
        if (filtered_out_ != 0) print(format("{} filtered out\n", filtered_out_));
        print(format("{} passed, {} failed\n", passed_, failed_));
    }

private:
    std::string styled(std::string_view text, TextStyle style) const {
        return StyledText(session_.options.color).add(text, style).take();
    }

    void record(const TestCase& test, const TestResult& result) {
        print((result.passed() ? styled("ok", TextStyle::Addition) : styled("FAILED", TextStyle::Error)) + '\n');
        session_.report({result.status});
        ++(result.passed() ? passed_ : failed_);
        if (result.passed() && (!shows_output_ || result.run.printed.empty())) return;

        const std::string title = format("{} ({}:{})", test.name, printable(test.place.path), test.place.line);
        details_ += format("---- {} ----\n", title);
        add_printed(result.run.printed);
        if (!result.passed()) {
            failures_ += format("    {}\n", title);
            // A tool that asks for JSON reads it where every command writes it.
            if (session_.options.error_format == ErrorFormat::Json) {
                print_error(result.run.rendered);
            } else {
                details_ += result.run.rendered;
            }
            if (!result.reason.empty()) details_ += printable(result.reason) + '\n';
        }
        details_ += '\n';
    }

    /// Names the invocations only if several printed.
    void add_printed(const std::vector<PrintedLine>& lines) {
        const auto is_another = [&](const PrintedLine& line) { return line.invocation != lines.front().invocation; };
        const bool has_several = std::any_of(lines.begin(), lines.end(), is_another);
        for (const PrintedLine& line : lines)
            details_ += format("{}{}\n", has_several ? line.invocation + ": " : "", line.text);
    }

    Session& session_;
    const TestFilter& filter_;
    const bool shows_output_;
    std::string details_;
    std::string failures_;
    size_t passed_ = 0;
    size_t failed_ = 0;
    size_t ignored_ = 0;
    size_t filtered_out_ = 0;
    size_t broken_files_ = 0;
};

void list_tests(TestReport& report, const TestSuite& suite) {
    for (const TestProgram& program : suite.programs) {
        for (const TestCase& test : report.select(program)) {
            print(format("{}:{}: {}{}\n", printable(test.place.path), test.place.line, test.name,
                         test.ignore_reason ? " (ignored)" : ""));
        }
    }
}

}  // namespace

void test(Session& session, const Invocation& invocation) {
    std::vector<std::string> paths;
    TestFilter filter;
    bool lists = false, shows_output = false, runs_only_ignored = false, includes_ignored = false;
    Flags flags{{"paths", "[PATH]", "Source files, and folders or packages to search; by default this package", &paths},
                {"--filter", "TEXT", "Run only the tests whose names contain this", &filter.names},
                {"--skip", "TEXT", "Leave out the tests whose names contain this", &filter.skipped},
                {"--exact", "", "--filter and --skip take whole names", &filter.is_exact},
                {"--ignored", "", "Run only the tests that are marked #[ignore]", &runs_only_ignored},
                {"--include-ignored", "", "Run those tests as well", &includes_ignored},
                {"--list", "", "Name the tests, and run none", &lists},
                {"--show-output,--nocapture", "", "Show what passing tests print too", &shows_output}};
    DeviceFlags device(DeviceKind::Cpu);
    device.add_to(flags);
    if (!session.parse(invocation, std::move(flags))) return;
    if (paths.empty()) paths = {enclosing_package("test", "name files or folders, such as `.`")};
    if (includes_ignored) filter.ignored = TestFilter::Ignored::Include;
    if (runs_only_ignored) filter.ignored = TestFilter::Ignored::Only;
    // Colour was chosen for standard error, but the report goes to standard output.
    if (::isatty(STDERR_FILENO) != 0 && ::isatty(STDOUT_FILENO) == 0) session.options.color = false;
    const RunnerOptions options = device.resolve(session.options);

    const TestSuite suite = compile_tests(session.compiler(), paths, session.options, options.device);
    if (suite.status != Status::Success) {
        const bool may_be_a_name =
            paths.size() > 1 && suite.error.starts_with(format("cannot read `{}`", paths.back()));
        throw Failure{suite.status, codes::kBadUsage.id, suite.error,
                      may_be_a_name ? format("to choose tests by name, use `--filter {}`", paths.back()) : ""};
    }
    TestReport report(session, filter, shows_output);
    if (lists) return list_tests(report, suite);

    with_runner(options, [&](Runner& runner) {
        for (const TestProgram& program : suite.programs) report.run(runner, program);
    });
    report.finish();
}

}  // namespace umber::cli
