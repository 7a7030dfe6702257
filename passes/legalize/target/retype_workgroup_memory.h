#pragma once

#include "ir/module.h"
#include "passes/legalize/target_support.h"

namespace umber::passes {

/// In Metal's threadgroup memory, arrays, matrices and bools are other types than their values, and SPIRV-Cross mixes
/// the two up. This leaves only numbers and vectors there, in arrays and structs, and reads and writes them one by one.
/// Takes a resolved module, and returns whether it changed.
bool retype_workgroup_memory(ir::Module& module, const TargetSupport& support);

}  // namespace umber::passes
