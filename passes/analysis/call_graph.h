#pragma once

#include <vector>

#include "ir/module.h"

namespace umber::passes {

/// The functions that `roots` reach, themselves included, each once and after every function that it calls.
std::vector<ir::FunctionId> callees_first(const ir::Module& module, List<ir::FunctionId> roots);

/// The same, from the module's entry points.
std::vector<ir::FunctionId> callees_first(const ir::Module& module);

struct CallSite {
    ir::FunctionId caller;
    ir::InstId inst;
};

/// A shortest chain of calls from `root` to `callee`, innermost first. Empty if there is none.
std::vector<CallSite> calls_leading_to(const ir::Module& module, ir::FunctionId root, ir::FunctionId callee);

}  // namespace umber::passes
