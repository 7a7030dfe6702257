#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// Spells out each operation that HLSL or Metal lacks or gives another meaning. Takes a module whose types the target
/// has, and returns whether it changed. HLSL has no way to invert an `f64` matrix, or to take its determinant.
bool expand_arithmetic(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
