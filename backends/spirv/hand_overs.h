// One workgroup can hand data to another: it passes a `barrier()` and writes an atomic, which the other reads. Under
// Vulkan's memory model that takes a barrier of device scope and a read that acquires. Other kernels need neither.
#pragma once

#include <vector>

#include "ir/module.h"

namespace umber::spirv {

/// By each function's index: whether an entry point reaches it that has a `barrier()` and also uses what it reads from
/// an atomic in a buffer.
std::vector<bool> find_hand_overs(const ir::Module& module);

}  // namespace umber::spirv
