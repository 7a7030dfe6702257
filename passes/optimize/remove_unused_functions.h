#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Drops the functions that no entry point reaches. The others are renumbered, callees first.
void remove_unused_functions(ir::Module& module);

}  // namespace umber::passes
