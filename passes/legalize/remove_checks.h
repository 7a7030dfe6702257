#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Drops the operations that only detect faults. What they tested stays, for dead-code removal to find;
/// but a function whose messages showed values has that done here, so that they cost nothing even unoptimised.
void remove_checks(ir::Module& module);

}  // namespace umber::passes
