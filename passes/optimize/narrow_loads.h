#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Replaces the load of a struct, enum or array that is only taken apart by loads of the members that are used.
/// They read at the same point as the whole did. Returns whether anything changed.
bool narrow_loads(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
