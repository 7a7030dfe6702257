#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Drops the parameters that a function never uses, and their arguments. Every function must have a body.
/// Tells for each function whether it lost an argument, whose code may now be dead.
std::vector<bool> remove_unused_parameters(ir::Module& module);

}  // namespace umber::passes
