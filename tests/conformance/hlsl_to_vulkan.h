#pragma once

#include "tests/conformance/case.h"

namespace umber::conformance {

/// Takes HLSL through glslang to SPIR-V, and plays the Direct3D host: it binds everything at the registers that
/// reflection reports, fills the implicit constant buffers, and defines the macros of specialization constants.
void hlsl_to_vulkan(CompileResult& program, Run& run);

}  // namespace umber::conformance
