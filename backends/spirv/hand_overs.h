// How one workgroup hands data to another. Either it passes a `barrier()` and writes an atomic, which the other reads,
// or it uses atomics and fences that release and acquire. Both take barriers of device scope, so that no write has to
// be made available in two steps; the first also takes a read that acquires. Other kernels pay for neither.
#pragma once

#include <vector>

#include "backends/spirv/used_ops.h"

namespace umber::spirv {

struct HandOver {
    bool widens_barriers = false;
    bool acquires_on_reads = false;  ///< Of atomics in buffers, even relaxed ones.
};

/// By each function's index: what the entry points that reach it need.
std::vector<HandOver> find_hand_overs(const ir::Module& module, const UsedOps& ops);

/// Whether the entry points reach something that only the Vulkan memory model can express.
bool needs_memory_model(const ir::Module& module, List<ir::EntryPoint> entries, const UsedOps& ops);

}  // namespace umber::spirv
