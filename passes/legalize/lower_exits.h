#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Rewrites the exits that SPIR-V lacks, given that a `block` is written as a switch. Afterwards a `continue` targets
/// the innermost loop, and a `break` targets
///   - the construct directly around it, or
///   - the innermost block, switch or loop, if only `if`s lie between, or
///   - the innermost loop.
/// A function that obeys this already is left untouched. Run it last: rebuilding a body may undo its work.
void lower_exits(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
