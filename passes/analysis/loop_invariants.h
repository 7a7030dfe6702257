// Finds indices that every round of a loop computes alike. Computing one beforehand costs a single register, so that
// pays even from inside a branch.
#pragma once

#include "ir/module.h"
#include "ir/support/small_vector.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// The innermost loop that holds `id`, or none.
ir::InstId loop_around(const ir::Body& body, const ControlFlow& flow, ir::InstId id);

/// Whether `value` comes from before `loop`, or is made of such values by a few instructions that may run unasked.
/// Adds those to `work`.
bool is_cheap_invariant(const ir::Module& module, const ir::Body& body, ir::InstId loop, ir::Value value,
                        SmallVector<ir::InstId>& work);

}  // namespace umber::passes
