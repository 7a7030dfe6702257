#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Makes one `mul_add` of a sum and a product of `f32`s that nothing else uses, unless either is `precise`. Vulkan lets
/// a driver fuse the two, and compute the one as two, so this only makes the module shorter. Returns whether it did.
bool fuse_multiply_adds(ir::Module& module, ir::Body& body);

}  // namespace umber::passes
