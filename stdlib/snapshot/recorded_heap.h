// This program's `new` and `delete`, which can record a data structure as one block of memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace umber::snapshot {

struct Block {
    size_t offset;
    size_t size;

    size_t end() const { return offset + size; }
    bool operator==(const Block&) const = default;
};

/// What `build` allocated. Freed and untouched bytes are zero.
struct Recording {
    std::span<const std::byte> bytes;
    size_t root;                ///< The offset of what `build` returned.
    std::vector<Block> blocks;  ///< Those still in use, in order.

    uintptr_t address() const { return reinterpret_cast<uintptr_t>(bytes.data()); }
};

/// Calls `build` twice, with heaps whose addresses have no byte in common where the system allows. The same calls of
/// `new` give the same offsets in both.
std::pair<Recording, Recording> record_twice(const std::function<const void*()>& build);

}  // namespace umber::snapshot
