// This program's `new` and `delete`, which can record a data structure as one block of memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

namespace umber::snapshot {

inline constexpr size_t kAlignment = 16;

/// What `build` allocated. Freed and untouched bytes are zero.
struct Recording {
    std::span<const std::byte> bytes;
    size_t root;  ///< The offset of what `build` returned.

    uintptr_t address() const { return reinterpret_cast<uintptr_t>(bytes.data()); }
};

/// Calls `build` twice, with heaps whose addresses have no byte in common where the system allows. The same calls of
/// `new` give the same offsets in both.
std::pair<Recording, Recording> record_twice(const std::function<const void*()>& build);

}  // namespace umber::snapshot
