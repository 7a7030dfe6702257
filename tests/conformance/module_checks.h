// Holds compiled modules to what their case says about them. Each check throws `harness::Failure`.
#pragma once

#include "tests/conformance/case.h"

namespace umber::conformance {

void check_binding(const CompileResult& program, const Run::Binding& wanted);
void check_pattern(const CompileResult& program, const Run::Pattern& pattern);
void check_size(const CompileResult& program, const Run::SizeLimit& wanted);

/// The opcodes in the module's functions, less those of debug instructions. For an extended one, its number as well.
std::vector<uint32_t> operations_of(const Output& output);

}  // namespace umber::conformance
