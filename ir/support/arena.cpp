#include "ir/support/arena.h"

#include <algorithm>

namespace umber {

// The program that makes the standard library's snapshot replaces this.
[[gnu::weak]] void* Arena::allocate_in_new_chunk(size_t bytes) {
    constexpr size_t kFirstChunk = size_t{8} << 10;
    constexpr size_t kLargestChunk = size_t{1} << 20;
    capacity_ = std::max(bytes, std::clamp(capacity_ * 2, kFirstChunk, kLargestChunk));
    chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(capacity_));
    used_ = bytes;
    return chunks_.back().get();
}

}  // namespace umber
