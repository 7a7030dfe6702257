#include "tools/fuzz/targets/compile_input.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "ir/support/format.h"

namespace umber::fuzz {

CompileResult compile_input(const char* path, std::string_view text, CompileOptions options) {
    static const Compiler kCompiler;
    options.verify = options.validate = options.reflect = true;
    options.read_file = [](const std::string&) { return std::optional<std::string>(); };
    CompileResult result = kCompiler.compile({path, std::string(text)}, options);

    if (result.status == Status::InternalError) report_finding("an internal error", result.rendered);
    const bool has_error = std::any_of(result.messages.begin(), result.messages.end(),
                                       [](const Message& message) { return message.is_error; });
    if (has_error == result.ok()) report_finding("the status and the messages disagree", result.rendered);
    return result;
}

void report_finding(std::string_view what, std::string_view details) {
    std::fputs(format("finding: {}\n{}\n", what, details).c_str(), stderr);
    std::abort();
}

}  // namespace umber::fuzz
