#pragma once

#include "backends/cross/cross.h"

namespace umber::cross {

/// Reports an entry point that would overflow SPIRV-Cross's stack, or take it exponential time.
bool check_limits(const Job& job);

}  // namespace umber::cross
