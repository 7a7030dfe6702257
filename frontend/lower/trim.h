#pragma once

#include "ir/module.h"

namespace umber::lower {

/// Removes, in place, what flattening makes before it can know better: aggregates and pointers that were only taken
/// apart again, results that nothing uses, and carried values that never change. Nothing that a check would look at
/// goes.
void trim(const ir::Module& module, ir::Body& body);

}  // namespace umber::lower
