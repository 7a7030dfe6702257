#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// Makes every `switch` choose by a 32-bit integer, if the target needs that. Returns whether the module changed.
bool resize_switches(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
