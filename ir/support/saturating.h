// Sizes that come from untrusted numbers, and only have to be compared with a limit.
#pragma once

#include <cstdint>

namespace umber {

/// Far above any limit, and low enough that a sum of many such sizes cannot wrap.
inline constexpr uint64_t kSaturatedSize = uint64_t{1} << 48;

/// The product, or if that is above `kSaturatedSize`, that.
constexpr uint64_t saturating_product(uint64_t left, uint64_t right) {
    return right != 0 && left > kSaturatedSize / right ? kSaturatedSize : left * right;
}

}  // namespace umber
