#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// Rewrites the loads and atomics that would come out wrong in HLSL, and the changes to a loaded matrix that would in
/// MSL. Takes a resolved module, and returns whether it changed.
bool expand_accesses(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
