#pragma once

#include "ir/module.h"

namespace umber::passes {

/// The indices of the module's graphics entry points, in the order in which their stages run.
std::vector<size_t> draw_order(const ir::Module& module);

}  // namespace umber::passes
