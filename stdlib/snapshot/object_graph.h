// A recorded data structure as objects that point at one another, free of any address.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stdlib/snapshot/recorded_heap.h"

namespace umber::snapshot {

struct Word {
    static constexpr uint32_t kNoTarget = UINT32_MAX;

    uint64_t bits;                ///< For a pointer, its offset in the target.
    uint32_t target = kNoTarget;  ///< The object that it points into.

    bool is_pointer() const { return target != kNoTarget; }
};

using Object = std::vector<Word>;

/// The first object is the root.
using ObjectGraph = std::vector<Object>;

/// Tells pointers, data and padding apart by comparing two recordings of the same work. Keeps the objects that the
/// root reaches, in the order of their addresses, and zeroes their padding.
ObjectGraph find_objects(const Recording& first, const Recording& second);

/// Writes an object, for a layout in which each object `i` is at `addresses[i]`.
inline void write_object(const Object& object, std::span<const uintptr_t> addresses, uint64_t* words) {
    for (const Word& word : object) *words++ = word.bits + (word.is_pointer() ? addresses[word.target] : 0);
}

}  // namespace umber::snapshot
