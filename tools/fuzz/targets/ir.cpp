// Any bytes as the IR's text form, through the parser, the verifier, the passes and the emitter.
#include "tools/fuzz/targets/compile_input.h"

using namespace umber;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    const CompileResult printed = fuzz::compile_input("input.uir", text, {.target = Target::Ir, .optimize = false});
    if (!printed.ok()) return 0;

    const CompileResult read_back =
        fuzz::compile_input("printed.uir", printed.outputs.front().text, {.target = Target::Ir, .optimize = false});
    if (!read_back.ok()) fuzz::report_finding("printed IR cannot be read", read_back.rendered);
    for (const bool optimize : {false, true}) fuzz::compile_input("input.uir", text, {.optimize = optimize});
    return 0;
}
