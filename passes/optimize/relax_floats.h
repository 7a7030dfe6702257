#pragma once

#include "ir/module.h"

namespace umber::passes {

/// For `--fast-math`: rewrites float arithmetic by the algebra of real numbers, so that rounding may differ, and NaN,
/// infinity and the sign of zero may be lost. It neither changes a `precise` instruction nor looks into one, and
/// `is_nan` and `is_infinite` stay. What is replaced stays too, unused. Returns whether anything changed.
bool relax_floats(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
