#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Folds each integer comparison, `min` and `max` whose outcome `Ranges` can prove. This is what removes the needless
/// tests of `define_faults` and `report_faults`. Returns whether anything changed.
bool fold_ranges(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
