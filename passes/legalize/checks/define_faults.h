#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Rewrites a resolved function so that nothing in it can fault: a bad read gives zero, a bad write is dropped, a bad
/// divisor counts as 1, and `unreachable` returns zero. Assertions and prints are dropped.
///
/// The tests are ordinary comparisons, selects and branches, and come before any optimisation. So no pass can draw
/// conclusions from a fault, and `fold_ranges` removes a needless test as it would one that the user wrote.
void define_faults(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
