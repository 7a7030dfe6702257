#include "stdlib/snapshot/recorded_heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>

#include "ir/support/arena.h"

namespace umber::snapshot {
namespace {

constexpr size_t kAlignment = 16;

/// Hands out blocks in order, and reuses freed ones so that temporaries leave few holes.
class Heap {
public:
    void open(uintptr_t wanted_address, size_t skew) {
        void* const hint = std::bit_cast<void*>(wanted_address);
        void* const mapping = mmap(hint, skew + kCapacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping == MAP_FAILED) throw std::bad_alloc();
        first_ = static_cast<std::byte*>(mapping) + skew;
    }

    bool holds(const void* block) const { return first_ != nullptr && block >= first_ && block < first_ + used_; }
    std::span<const std::byte> bytes() const { return {first_, used_}; }

    std::vector<Block> blocks() {
        std::vector<Block> blocks;
        for (size_t at = sizeof(Header); at <= used_; at += header(at).size + sizeof(Header)) {
            if (header(at).wanted != kFreed) blocks.push_back({at, header(at).wanted});
        }
        return blocks;
    }

    void* allocate(size_t wanted) {
        const size_t size = (wanted + kAlignment - 1) / kAlignment * kAlignment;
        for (uint32_t* link = &free_list(size); *link != 0; link = &header(*link).next_free) {
            const uint32_t offset = *link;
            if (header(offset).size != size) continue;
            *link = std::exchange(header(offset).next_free, 0);
            header(offset).wanted = static_cast<uint32_t>(wanted);
            return first_ + offset;
        }
        if (used_ + sizeof(Header) + size > kCapacity) throw std::bad_alloc();
        const size_t offset = used_ + sizeof(Header);
        used_ = offset + size;
        header(offset) = {static_cast<uint32_t>(size), static_cast<uint32_t>(wanted), 0};
        return first_ + offset;
    }

    void free(void* block) {
        const auto offset = static_cast<uint32_t>(static_cast<std::byte*>(block) - first_);
        std::memset(block, 0, header(offset).size);
        header(offset).wanted = kFreed;
        header(offset).next_free = std::exchange(free_list(header(offset).size), offset);
    }

private:
    static constexpr size_t kCapacity = size_t{256} << 20;
    static constexpr uint32_t kFreed = UINT32_MAX;

    struct alignas(kAlignment) Header {
        uint32_t size;
        uint32_t wanted;     ///< Before rounding, or `kFreed`.
        uint32_t next_free;  ///< An offset, or 0.
    };

    Header& header(size_t block) { return *reinterpret_cast<Header*>(first_ + block - sizeof(Header)); }
    uint32_t& free_list(size_t size) { return free_lists_[std::min(size / kAlignment, free_lists_.size() - 1)]; }

    std::byte* first_ = nullptr;
    size_t used_ = 0;
    std::array<uint32_t, 256> free_lists_{};  ///< By size; the last holds all the larger ones.
};

std::array<Heap, 2> heaps;
Heap* recording = nullptr;

Recording record(Heap& heap, const std::function<const void*()>& build) {
    struct Stop {
        ~Stop() { recording = nullptr; }
    } const stop;
    recording = &heap;
    const auto* root = static_cast<const std::byte*>(build());
    recording = nullptr;
    return {heap.bytes(), static_cast<size_t>(root - heap.bytes().data()), heap.blocks()};
}

}  // namespace

std::pair<Recording, Recording> record_twice(const std::function<const void*()>& build) {
    heaps[0].open(0x2000'0000'0000, 0);
    heaps[1].open(0x3111'1111'1000, 0x110);
    return {record(heaps[0], build), record(heaps[1], build)};
}

}  // namespace umber::snapshot

// An arena never gets a chunk, so each of its objects is a block, and those that nothing reaches can be left out.
// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void* umber::Arena::allocate_in_new_chunk(size_t bytes) { return operator new(bytes); }

void* operator new(size_t size) {
    if (umber::snapshot::recording != nullptr) return umber::snapshot::recording->allocate(size);
    if (void* block = std::malloc(std::max<size_t>(size, 1))) return block;
    throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
    for (umber::snapshot::Heap& heap : umber::snapshot::heaps) {
        if (heap.holds(block)) return heap.free(block);
    }
    std::free(block);
}

// The C++ runtime would forward these to the two above, but a sanitizer's does not.
void* operator new[](size_t size) { return operator new(size); }
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
void operator delete[](void* block, size_t /*size*/) noexcept { operator delete(block); }
