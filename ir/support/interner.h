#pragma once

#include <string_view>
#include <vector>

#include "ir/support/arena.h"
#include "ir/support/hash_index.h"
#include "ir/support/id.h"

namespace umber {

/// An interned string: equal symbols of one interner are equal texts.
using Symbol = Id<struct SymbolTag>;

class Interner {
public:
    Interner() = default;
    /// Extends `base`, whose symbols stay valid here. `base` must not change any more, so threads can share it.
    explicit Interner(const Interner* base) : base_(base), first_(base->size()) {}

    Symbol intern(std::string_view text);
    /// The symbol for `text`, or none if it was never interned.
    Symbol find(std::string_view text) const;
    /// The text of "none" is empty.
    std::string_view text(Symbol symbol) const {
        if (!symbol) return {};
        return symbol.index < first_ ? base_->text(symbol) : texts_[symbol.index - first_];
    }
    uint32_t size() const { return first_ + size32(texts_); }

private:
    /// It tells most texts apart by itself, so that a search in a cold table reads memory only once.
    struct Key {
        uint64_t head = 0;  ///< All of a short text, with its length; or a longer one's hash.
        Symbol symbol;
    };

    Symbol find(std::string_view text, uint64_t head) const;
    void place(Key key);

    const Interner* base_ = nullptr;
    uint32_t first_ = 0;
    PlainVector<std::string_view> texts_;
    PlainVector<Key> keys_;  ///< Open-addressed, and at most half full.
    Arena arena_;
};

}  // namespace umber
