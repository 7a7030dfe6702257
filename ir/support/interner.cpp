#include "ir/support/interner.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace umber {
namespace {

uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace

Symbol Interner::intern(std::string_view text) {
    const uint64_t hash = hash_text(text);
    if (const Symbol known = find(text, hash)) return known;
    index_.insert(hash, size32(texts_));
    texts_.push_back(arena_.copy_text(text));
    return Symbol(size() - 1);
}

Symbol Interner::find(std::string_view text) const { return find(text, hash_text(text)); }

Symbol Interner::find(std::string_view text, uint64_t hash) const {
    if (base_ != nullptr) {
        if (const Symbol inherited = base_->find(text, hash)) return inherited;
    }
    const uint32_t at = index_.find(hash, [&](uint32_t candidate) { return texts_[candidate] == text; });
    return at == HashIndex::kAbsent ? Symbol() : Symbol(first_ + at);
}

}  // namespace umber
