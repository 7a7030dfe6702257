#pragma once

#include <vector>

#include "ir/module.h"

namespace umber::passes {

/// The functions that `roots` reach, themselves included, each once and after every function that it calls.
std::vector<ir::FunctionId> callees_first(const ir::Module& module, List<ir::FunctionId> roots);

/// The same, from the module's entry points.
std::vector<ir::FunctionId> callees_first(const ir::Module& module);

}  // namespace umber::passes
