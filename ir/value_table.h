// The pure instructions that are in scope, by hash. Entries form a stack, so that leaving a region forgets its values
// at the cost of having added them, and dissolving a region costs nothing.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "ir/function.h"
#include "ir/support/small_vector.h"

namespace umber::ir {

class ValueTable {
public:
    ValueTable() { clear(); }
    ValueTable(const ValueTable&) = delete;
    ValueTable& operator=(const ValueTable&) = delete;

    template <class Matches>
    InstId find(uint32_t hash, Matches matches) const {
        for (uint32_t at = buckets_[bucket_of(hash)]; at != kNone; at = entries_[at].next) {
            if (entries_[at].hash == hash && matches(entries_[at].inst)) return entries_[at].inst;
        }
        return {};
    }

    void add(uint32_t hash, InstId inst) {
        if (entries_.size() == buckets_.size()) grow();
        entries_.push_back({inst, hash, std::exchange(buckets_[bucket_of(hash)], size32(entries_))});
    }

    /// Forgets `first` and every later instruction.
    void forget_from(InstId first) {
        while (!entries_.empty() && entries_.back().inst >= first) {
            buckets_[bucket_of(entries_.back().hash)] = entries_.back().next;
            entries_.pop_back();
        }
    }

    void clear() {
        entries_.clear();
        first_buckets_.fill(kNone);
        buckets_ = first_buckets_;
    }

private:
    static constexpr uint32_t kNone = UINT32_MAX;
    static constexpr size_t kFirstBucketCount = 32;

    struct Entry {
        InstId inst;
        uint32_t hash = 0;
        uint32_t next = kNone;
    };

    size_t bucket_of(uint32_t hash) const { return hash & (buckets_.size() - 1); }
    void link(uint32_t at) { entries_[at].next = std::exchange(buckets_[bucket_of(entries_[at].hash)], at); }
    [[gnu::noinline]] void grow() {
        more_buckets_ = std::vector<uint32_t>(8 * buckets_.size(), kNone);
        buckets_ = more_buckets_;
        for (uint32_t at = 0; at < entries_.size(); ++at) link(at);
    }

    // Most bodies are small, and for those the table needs no heap.
    SmallVector<Entry, kFirstBucketCount> entries_;
    std::array<uint32_t, kFirstBucketCount> first_buckets_;
    std::vector<uint32_t> more_buckets_;
    std::span<uint32_t> buckets_;  ///< One of the two above.
};

}  // namespace umber::ir
