#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// HLSL and Metal go on after a discard, so a loop that only `discard` leaves would never end. This turns each into
/// `demote`, and returns from every open call: a function that may discard also gives whether it did. Returns whether
/// the module changed.
bool return_after_discard(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
