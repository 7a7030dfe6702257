#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Each read that may fault has an `if` of its own, which gives zero otherwise. This joins those of one region that
/// have the same condition, such as the reads of one element's fields, so that a driver can make one access of them.
/// A read of memory that can change moves across nothing that has an effect. Returns whether it changed anything.
bool merge_guarded_loads(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
