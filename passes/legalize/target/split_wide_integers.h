#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// If the target lacks 64-bit integers, replaces each by a `uvec2` with the low word first, and each vector of them by
/// an array. None may be in a block, a `switch`, an atomic, a specialization constant, a vector that is a varying, or a
/// sum, product, minimum or maximum over a subgroup. Returns whether the module changed.
bool split_wide_integers(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
