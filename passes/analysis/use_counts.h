#pragma once

#include "ir/function.h"

namespace umber::passes {

/// For each instruction, how many operands name it.
IdVector<ir::InstId, uint32_t> count_uses(const ir::Body& body);

}  // namespace umber::passes
