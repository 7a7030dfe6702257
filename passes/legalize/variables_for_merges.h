#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Makes a variable of each value that a construct yields or a loop carries, as a text language would have it. Only a
/// counter that steps by a fixed amount is still carried, to become that of a `for`. The constructs stay as they are,
/// so this may follow `lower_exits`.
void variables_for_merges(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
