// Ways to specialise the twins that have many features.
#pragma once

#include <vector>

#include "tools/bench/measure.h"

namespace umber::bench {

/// Each is a copy of one of `twins`, with a name of its own and fields to bake in.
std::vector<Twin> specializations_of(const std::vector<Twin>& twins);

}  // namespace umber::bench
