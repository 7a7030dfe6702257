#include "ir/support/interner.h"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace umber {
namespace {

constexpr size_t kLongestExact = 7;

/// The top byte keeps texts of different lengths apart, and short ones from long ones.
uint64_t head_of(std::string_view text) {
    if (text.size() > kLongestExact) return XXH3_64bits(text.data(), text.size()) | uint64_t{1} << 63;
    uint64_t bytes = 0;
    for (const char c : text) bytes = bytes << 8 | static_cast<uint8_t>(c);
    return bytes | uint64_t{text.size()} << 56;
}

uint32_t first_slot_of(uint64_t head) { return static_cast<uint32_t>(hash_mix(head >> 32, head) >> 32); }

}  // namespace

Symbol Interner::intern(std::string_view text) {
    const uint64_t head = head_of(text);
    if (const Symbol known = find(text, head)) return known;
    if (2 * texts_.size() == keys_.size()) {
        // One that extends another holds a program's names.
        const uint32_t first_count = base_ != nullptr ? 256 : 64;
        for (const Key key : std::exchange(keys_, PlainVector<Key>(std::max(first_count, 4 * keys_.size())))) {
            if (key.symbol) place(key);
        }
    }
    const Symbol added(size());
    texts_.push_back(arena_.copy_text(text));
    place({head, added});
    return added;
}

Symbol Interner::find(std::string_view text) const { return find(text, head_of(text)); }

Symbol Interner::find(std::string_view text, uint64_t head) const {
    const uint32_t first_slot = first_slot_of(head);
    for (const Interner* layer = this; layer != nullptr; layer = layer->base_) {
        if (layer->keys_.empty()) continue;
        const uint32_t mask = layer->keys_.size() - 1;
        for (uint32_t at = first_slot & mask; layer->keys_[at].symbol; at = (at + 1) & mask) {
            const Key key = layer->keys_[at];
            if (key.head == head && (text.size() <= kLongestExact || layer->text(key.symbol) == text))
                return key.symbol;
        }
    }
    return {};
}

void Interner::place(Key key) {
    const uint32_t mask = keys_.size() - 1;
    uint32_t at = first_slot_of(key.head) & mask;
    while (keys_[at].symbol) at = (at + 1) & mask;
    keys_[at] = key;
}

}  // namespace umber
