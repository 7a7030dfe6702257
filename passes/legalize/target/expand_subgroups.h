#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// Builds the subgroup operations that HLSL or Metal lacks from ballots and shuffles, whichever lanes take part. Leaves
/// no arithmetic over 64-bit integers. Returns whether the module changed.
bool expand_subgroups(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
