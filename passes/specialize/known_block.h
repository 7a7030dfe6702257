#pragma once

#include <vector>

#include "ir/function.h"

namespace umber::passes {

/// A push-constant or uniform block, some of whose bytes are known ahead of the run.
struct KnownBlock {
    ir::GlobalId global;
    std::vector<uint8_t> bytes;  ///< The whole block, in its layout.
    std::vector<bool> is_known;  ///< For each byte.
};

}  // namespace umber::passes
