#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// Turns each block that the target cannot declare into an array of words with the same bytes. Takes a resolved module
/// whose enums are flattened, and returns whether it changed.
bool lower_blocks(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
