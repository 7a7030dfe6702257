#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

/// Joins two tests that share an empty arm, if what lies between them is cheap enough to run unasked:
///
///     if a { if b { A } else { yield x } } else { yield x }    becomes    if a & b { A } else { yield x }
///
/// Returns whether anything changed.
bool merge_nested_ifs(ir::Module& module, ir::Function& function, const ControlFlow& flow);

}  // namespace umber::passes
