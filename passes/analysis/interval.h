// Arithmetic on intervals of integers of up to 32 bits, which is done in 64 so that wrapping can be seen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "ir/op.h"
#include "ir/types.h"

namespace umber::passes {

/// The numbers from `low` to `high`, signed or unsigned as their type is.
struct Interval {
    int64_t low = 0;
    int64_t high = 0;

    bool contains(Interval other) const { return low <= other.low && other.high <= high; }
    Interval hull(Interval other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
    /// Two intervals of one value are apart only in code that cannot run, where any answer is right.
    Interval within(Interval other) const {
        const Interval common{std::max(low, other.low), std::min(high, other.high)};
        return common.low <= common.high ? common : *this;
    }
};

inline bool has_interval(const ir::Type& type) { return type.is_integer() && type.bits <= 32; }
Interval whole_interval(const ir::Type& type);

/// What a binary op would give if nothing wrapped, if that is known. `width` is that of the operands.
std::optional<Interval> exact_interval(ir::Op op, Interval left, Interval right, uint32_t width);

}  // namespace umber::passes
