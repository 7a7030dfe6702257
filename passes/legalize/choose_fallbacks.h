#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Where a `#[spirv]` function has a body, keeps either the instruction or the call of that body.
void choose_fallbacks(ir::Module& module, bool targets_spirv);

}  // namespace umber::passes
