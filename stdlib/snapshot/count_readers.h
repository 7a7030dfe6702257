#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "stdlib/snapshot/object_graph.h"

namespace umber::snapshot {

/// Is given the root of the data structure.
using Reader = std::function<void(const void* root)>;

/// For each object, how many of the readers touch it. Each runs in a process of its own, and may fail.
std::vector<uint32_t> count_readers(const ObjectGraph& graph, const std::vector<Reader>& readers);

}  // namespace umber::snapshot
