// What the libFuzzer targets share: which outcomes of a compilation are findings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tools/lib/compiler.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace umber::fuzz {

/// Compiles `text` as the file `path`, with the verifier and the validator on and no other file in reach. Aborts unless
/// the outcome is a valid module or a reported error.
CompileResult compile_input(const char* path, std::string_view text, CompileOptions options);

/// Prints the finding and aborts, which makes libFuzzer keep the input.
[[noreturn]] void report_finding(std::string_view what, std::string_view details);

}  // namespace umber::fuzz
