#include "backends/reflect/interface.h"

#include <algorithm>

namespace umber::reflect {

const ir::Variant* Type::variant(uint64_t tag) const {
    const auto found = std::ranges::find(variants, tag, &ir::Variant::tag);
    return found == variants.end() ? nullptr : &*found;
}

const Type::Member* Type::payload(uint64_t tag) const {
    for (size_t i = 1; i < members.size(); ++i) {
        if (members[i].tag == tag) return &members[i];
    }
    return nullptr;
}

}  // namespace umber::reflect
