#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Splits the structs and enums that constructs yield, loops carry and `select`s choose into their members, so that
/// each can be found constant, unchanged or unused on its own. Returns whether anything changed.
bool split_aggregates(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
