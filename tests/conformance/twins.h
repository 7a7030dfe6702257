// The GLSL files beside a case.
#pragma once

#include "tests/conformance/case.h"

namespace umber::conformance {

/// The program with glslang's code in place of Umber's, so that both are given exactly the same resources.
CompileResult twin_of(CompileResult program, const std::string& case_path);

}  // namespace umber::conformance
