// The pure instructions that are in scope, by hash. Entries form a stack, so that leaving a region forgets its values
// at the cost of having added them, and dissolving a region costs nothing.
#pragma once

#include <array>
#include <bit>

#include "ir/function.h"

namespace umber::ir {

class ValueTable {
public:
    ValueTable() { clear(); }
    ValueTable(const ValueTable&) = delete;
    ValueTable& operator=(const ValueTable&) = delete;

    /// The instruction with this hash that `matches`. If there is none, adds `inst` and gives that.
    template <class Matches>
    InstId find_or_add(uint32_t hash, InstId inst, const Matches& matches) {
        if (size_ == capacity_) reserve(kGrowth * capacity_);
        Link& bucket = bucket_of(hash);
        for (Link at = bucket; at != kNone; at = entries_[at].next) {
            if (entries_[at].hash == hash && matches(InstId(entries_[at].inst))) return InstId(entries_[at].inst);
        }
        entries_[size_] = {inst.index, hash, bucket};
        bucket = size_++;
        return inst;
    }

    /// Forgets `first` and every later instruction.
    void forget_from(InstId first) {
        const Entry* top = entries_ + size_;
        for (; top != entries_ && top[-1].inst >= first.index; --top) bucket_of(top[-1].hash) = top[-1].next;
        size_ = static_cast<uint32_t>(top - entries_);
    }

    [[gnu::noinline]] void reserve(uint32_t count) {
        if (count <= capacity_) return;
        PlainVector<Entry> entries;
        entries.reserve(std::bit_ceil(count));
        entries.append({entries_, size_});
        more_entries_ = std::move(entries);
        more_buckets_ = PlainVector<Link>(std::bit_ceil(count), kNone);
        use(more_entries_.data(), more_buckets_);
        for (Link at = 0; at < size_; ++at) entries_[at].next = std::exchange(bucket_of(entries_[at].hash), at);
    }

    void clear() {
        size_ = 0;
        first_buckets_.fill(kNone);
        use(first_entries_.data(), first_buckets_);
    }

private:
    using Link = uint32_t;
    static constexpr Link kNone = UINT32_MAX;
    static constexpr uint32_t kFirstCapacity = 32;
    static constexpr uint32_t kGrowth = 4;

    struct Entry {
        uint32_t inst;
        uint32_t hash;
        Link next;
    };

    /// By the high bits, which are the best of a product.
    Link& bucket_of(uint32_t hash) { return buckets_[uint64_t{hash} * capacity_ >> 32]; }

    void use(Entry* entries, std::span<Link> buckets) {
        entries_ = entries;
        buckets_ = buckets.data();
        capacity_ = size32(buckets);
    }

    Entry* entries_ = nullptr;
    Link* buckets_ = nullptr;
    uint32_t size_ = 0;
    uint32_t capacity_ = 0;  ///< Of both.
    // Most bodies are small, and for those the table needs no heap.
    std::array<Entry, kFirstCapacity> first_entries_;
    std::array<Link, kFirstCapacity> first_buckets_;
    PlainVector<Entry> more_entries_;
    PlainVector<Link> more_buckets_;
};

}  // namespace umber::ir
