#pragma once

#include "tools/lib/compiler.h"

namespace umber::conformance {

/// Puts right what glslang's HLSL reader gets wrong about the images of `output`; docs/conformance.md lists it.
std::vector<uint32_t> repair_images(const std::vector<uint32_t>& module, const Output& output);

}  // namespace umber::conformance
