#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Moves each constant index that is out of bounds to the last element. Such an access is a fault if it runs, but
/// folding leaves them in code that never does, and GLSL, HLSL and Vulkan's validation refuse them even there.
void bound_constant_indices(ir::Module& module, ir::Body& body);

}  // namespace umber::passes
