// Open-addressed hash tables. The compiler's keys are a few ids each, so a node per entry would cost more than the
// work.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "ir/support/plain_vector.h"

namespace umber {

/// Folds one more word into a hash of ids.
constexpr uint64_t hash_mix(uint64_t hash, uint64_t word) {
    const uint64_t mixed = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
    return mixed ^ (mixed >> 29);
}

/// Finds items that the caller keeps in its own array: the heart of every interner.
class HashIndex {
public:
    static constexpr uint32_t kAbsent = UINT32_MAX;

    /// The index that was inserted with `hash` and for which `matches(index)` holds, or `kAbsent`.
    template <class Matches>
    uint32_t find(uint64_t hash, Matches matches) const {
        if (slots_.empty()) return kAbsent;
        const uint32_t tag = tag_of(hash);
        for (size_t at = tag & mask();; at = (at + 1) & mask()) {
            const Slot slot = slots_[at];
            if (slot.index == kAbsent || (slot.tag == tag && matches(slot.index))) return slot.index;
        }
    }

    void insert(uint64_t hash, uint32_t index) {
        if (2 * ++count_ > slots_.size()) rehash(slots_.empty() ? kFirstSlotCount : 4 * slots_.size());
        place({tag_of(hash), index});
    }

    /// Lets `count` items in all be inserted without growing.
    void reserve(uint32_t count) {
        if (2 * count > slots_.size()) rehash(std::bit_ceil(2 * count));
    }

private:
    static constexpr uint32_t kFirstSlotCount = 32;

    /// An empty one is all ones, so that a table is filled as bytes.
    struct Slot {
        uint32_t tag = UINT32_MAX;
        uint32_t index = kAbsent;
    };

    static uint32_t tag_of(uint64_t hash) { return static_cast<uint32_t>(hash ^ (hash >> 32)); }
    size_t mask() const { return slots_.size() - 1; }
    void place(Slot slot) {
        size_t at = slot.tag & mask();
        while (slots_[at].index != kAbsent) at = (at + 1) & mask();
        slots_[at] = slot;
    }
    [[gnu::noinline]] void rehash(uint32_t slot_count) {
        const PlainVector<Slot> old = std::exchange(slots_, PlainVector<Slot>(slot_count));
        for (const Slot slot : old) {
            if (slot.index != kAbsent) place(slot);
        }
    }

    PlainVector<Slot> slots_;
    uint32_t count_ = 0;
};

/// Packs two ids into the key of a `WordMap`.
constexpr uint64_t pair_key(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }

/// A map from 64-bit keys that iterates in insertion order. Inserting invalidates pointers to values.
template <class T>
class WordMap {
public:
    const T* find(uint64_t key) const {
        const uint32_t at = position(key);
        return at == HashIndex::kAbsent ? nullptr : &entries_[at].second;
    }

    T& operator[](uint64_t key) {
        const uint32_t at = position(key);
        if (at != HashIndex::kAbsent) return entries_[at].second;
        return add(key);
    }

    size_t size() const { return entries_.size(); }
    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }

private:
    /// Up to this many entries have no index, and are searched in order.
    static constexpr uint32_t kFewEntries = 8;

    uint32_t count() const { return static_cast<uint32_t>(entries_.size()); }

    uint32_t position(uint64_t key) const {
        const auto matches = [&](uint32_t at) { return entries_[at].first == key; };
        if (count() > kFewEntries) return index_.find(hash_mix(0, key), matches);
        for (uint32_t at = 0; at < count(); ++at) {
            if (matches(at)) return at;
        }
        return HashIndex::kAbsent;
    }

    T& add(uint64_t key) {
        if (entries_.empty()) entries_.reserve(kFewEntries);
        entries_.emplace_back(key, T());
        if (count() > kFewEntries) {
            const uint32_t first_unindexed = count() == kFewEntries + 1 ? 0 : count() - 1;
            for (uint32_t at = first_unindexed; at < count(); ++at) index_.insert(hash_mix(0, entries_[at].first), at);
        }
        return entries_.back().second;
    }

    std::vector<std::pair<uint64_t, T>> entries_;
    HashIndex index_;
};

}  // namespace umber
