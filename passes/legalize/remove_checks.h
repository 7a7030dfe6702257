#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Drops the operations that only detect faults. What they tested stays, for dead-code removal to find.
void remove_checks(ir::Module& module);

}  // namespace umber::passes
