// What the command makes of the machine's memory and cores. `programs` is the folder that holds `umber`.
#pragma once

#include <string>
#include <vector>

#include "tools/bench/measure.h"

namespace umber::bench {

/// The peak resident megabytes of `umber build -O` on the twin, with those on the smallest kernel as the peer.
Pair measure_memory(const Twin& twin, unsigned rounds, const std::string& programs);

/// Batches at `-j 2` against `-j 1`: the twins, and if wanted the 1,000 variants.
std::string cores_table(const std::vector<Twin>& twins, bool with_variants, unsigned rounds,
                        const std::string& programs);

}  // namespace umber::bench
