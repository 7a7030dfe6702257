#include "tests/diagnostics/expectations.h"

#include <algorithm>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"
#include "tests/harness/marks.h"
#include "tools/lib/codes.h"

namespace umber::diagnostics_test {
namespace {

using harness::Expectation;
using harness::Failure;
using harness::find_expectations;

CompileResult check(const Source& source, CompileOptions options) {
    options.check_only = options.verify = true;
    return harness::compiler().compile(source, options);
}

/// What passes the check must build, unless there is nothing to build.
std::string judge_build(const Source& source, CompileOptions options) {
    options.verify = options.validate = true;
    for (const bool optimize : {false, true}) {
        options.optimize = optimize;
        const CompileResult result = harness::compiler().compile(source, options);
        const bool lacks_entry = !result.ok() && result.messages.back().code == codes::kNoEntryPoint.id;
        if (!result.ok() && !lacks_entry) return "it passes the check, but does not build:\n" + result.rendered;
    }
    return {};
}

std::string conclude(const std::string& report, const CompileResult& result, const Source& source,
                     const CompileOptions& options) {
    if (!report.empty() || result.status == Status::InternalError) return report + "\n" + result.rendered;
    return result.ok() ? judge_build(source, options) : "";
}

}  // namespace

std::string judge_case(const std::string& path, const std::string& text) {
    CompileOptions options;
    bool judge_warnings = false;
    for (const harness::Directive& directive : harness::find_directives(text)) {
        if (directive.keyword == "no-warnings") {
            judge_warnings = true;
        } else if (directive.keyword == "flags") {
            const std::vector<std::string> words = harness::split_words(directive.rest);
            for (size_t i = 0; i < words.size(); i += 2) {
                if (i + 1 < words.size() && harness::apply_compile_flag(words[i], words[i + 1], path, options))
                    continue;
                throw Failure(format("{}:{}: cannot read the flag `{}`", path, directive.line, words[i]));
            }
        } else if (directive.keyword != "error" && directive.keyword != "warning") {
            throw Failure(format("{}:{}: unknown directive `{}`", path, directive.line, directive.keyword));
        }
    }

    const Source source{path, text};
    const CompileResult result = check(source, options);
    std::vector<Expectation> expectations = find_expectations(path, text);
    for (const std::string& file : result.files) {
        if (harness::is_same_file(file, path)) continue;
        for (const Expectation& mark : find_expectations(file, harness::read_file(file))) expectations.push_back(mark);
    }
    return conclude(harness::compare(expectations, result.messages, judge_warnings), result, source, options);
}

std::string judge_example(const std::string& text, const std::vector<std::string>& codes) {
    const Source source{"example.umb", text};
    const CompileResult result = check(source, {});
    std::string report;
    for (const std::string& code : codes) {
        auto has_code = [&](const Message& message) { return message.code == code; };
        if (std::none_of(result.messages.begin(), result.messages.end(), has_code)) report += "missing " + code + "\n";
    }
    for (const Message& message : result.messages) {
        if (message.is_error && std::count(codes.begin(), codes.end(), message.code) == 0) {
            report += "unexpected " + message.code + "\n";
        }
    }
    return conclude(report, result, source, {});
}

}  // namespace umber::diagnostics_test
