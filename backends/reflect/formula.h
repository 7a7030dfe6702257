#pragma once

#include "backends/reflect/interface.h"
#include "ir/module.h"

namespace umber::reflect {

/// How a scalar constant follows from the specialization constants, for `evaluate` to work out without the module.
Formula formula_of(const ir::Module& module, ir::ConstantId id);

}  // namespace umber::reflect
