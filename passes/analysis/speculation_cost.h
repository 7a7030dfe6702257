#pragma once

#include "ir/module.h"

namespace umber::passes {

/// About what a branch costs a GPU, in simple operations.
inline constexpr uint32_t kBranchCost = 8;
inline constexpr uint32_t kTooCostly = kBranchCost + 1;

/// What it costs to run an instruction that may not be needed. Anything that touches memory, may fault or is
/// convergent is too costly, as are slow operations.
uint32_t speculation_cost(const ir::Module& module, const ir::Inst& inst);

/// The first action from `first` on with which the costs add up to more than a branch.
ir::InstId skip_cheap_code(const ir::Module& module, const ir::Body& body, ir::InstId first);

}  // namespace umber::passes
