// Any bytes as a source file, through the whole compiler.
#include "tools/fuzz/targets/compile_input.h"

using namespace umber;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    // A check reaches code that no entry point does, and still emits and validates.
    if (!fuzz::compile_input("input.umb", text, {.check_only = true}).ok()) return 0;

    const CompileResult unoptimized = fuzz::compile_input("input.umb", text, {.optimize = false, .check_only = true});
    if (!unoptimized.ok()) fuzz::report_finding("an error depends on the optimisation level", unoptimized.rendered);
    return 0;
}
