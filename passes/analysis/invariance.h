#pragma once

#include "ir/module.h"

namespace umber::passes {

/// The functions whose floats may be rounded otherwise than they are written: those that no entry point with an
/// `invariant` output reaches. Another shader with the same expressions would be rewritten in another context.
std::vector<ir::FunctionId> functions_free_to_round(const ir::Module& module);

}  // namespace umber::passes
