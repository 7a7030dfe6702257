#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// Replaces the 8- and 16-bit types that the target lacks by their 32-bit kin, with the same results. No block may hold
/// one. Returns whether the module changed.
bool widen_narrow_types(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
