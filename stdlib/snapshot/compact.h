#pragma once

#include <vector>

#include "stdlib/snapshot/recorded_heap.h"

namespace umber::snapshot {

struct Image {
    std::vector<uint64_t> words;  ///< A pointer is an offset in bytes from the first.
    std::vector<bool> is_pointer;
    size_t root = 0;  ///< An index into `words`.
};

/// What the root can reach, without gaps, in the order of allocation. The recordings are of the same work.
Image compact(const Recording& first, const Recording& second);

}  // namespace umber::snapshot
