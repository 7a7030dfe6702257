// The pure instructions that are in scope, by hash. Entries form a stack, so that leaving a region forgets its values
// at the cost of having added them, and dissolving a region costs nothing.
#pragma once

#include <vector>

#include "ir/function.h"

namespace umber::ir {

class ValueTable {
public:
    template <class Matches>
    InstId find(uint32_t hash, Matches matches) const {
        if (buckets_.empty()) return {};
        for (uint32_t at = buckets_[bucket_of(hash)]; at != kNone; at = entries_[at].next) {
            if (entries_[at].hash == hash && matches(entries_[at].inst)) return entries_[at].inst;
        }
        return {};
    }

    void add(uint32_t hash, InstId inst) {
        if (2 * entries_.size() >= buckets_.size()) grow();
        entries_.push_back({inst, hash});
        link(size32(entries_) - 1);
    }

    /// Forgets `first` and every later instruction.
    void forget_from(InstId first) {
        while (!entries_.empty() && entries_.back().inst >= first) {
            buckets_[bucket_of(entries_.back().hash)] = entries_.back().next;
            entries_.pop_back();
        }
    }

private:
    static constexpr uint32_t kNone = UINT32_MAX;
    static constexpr size_t kFirstBucketCount = 64;

    struct Entry {
        InstId inst;
        uint32_t hash = 0;
        uint32_t next = kNone;
    };

    size_t bucket_of(uint32_t hash) const { return hash & (buckets_.size() - 1); }
    void link(uint32_t at) { entries_[at].next = std::exchange(buckets_[bucket_of(entries_[at].hash)], at); }
    void grow() {
        buckets_.assign(buckets_.empty() ? kFirstBucketCount : 4 * buckets_.size(), kNone);
        entries_.reserve(buckets_.size() / 2);
        for (uint32_t at = 0; at < entries_.size(); ++at) link(at);
    }

    std::vector<Entry> entries_;
    std::vector<uint32_t> buckets_;
};

}  // namespace umber::ir
