#pragma once

#include <cstdint>

namespace umber::interpreter {

/// A bit for each lane.
using LaneMask = uint64_t;

inline constexpr uint32_t kMaxLanes = 64;

constexpr LaneMask lane_bit(uint32_t lane) { return LaneMask{1} << lane; }
constexpr LaneMask lowest_lanes(uint32_t count) { return count >= kMaxLanes ? UINT64_MAX : lane_bit(count) - 1; }
constexpr bool has_lane(LaneMask mask, uint32_t lane) { return lane < kMaxLanes && (mask >> lane & 1) != 0; }
/// The mask must not be empty.
constexpr uint32_t first_lane(LaneMask mask) { return static_cast<uint32_t>(__builtin_ctzll(mask)); }

/// The lanes of a mask in rising order, for range-based loops.
struct LanesOf {
    LaneMask mask;

    [[gnu::always_inline]] LanesOf begin() const { return *this; }
    [[gnu::always_inline]] static LanesOf end() { return {0}; }
    [[gnu::always_inline]] uint32_t operator*() const { return static_cast<uint32_t>(__builtin_ctzll(mask)); }
    [[gnu::always_inline]] void operator++() { mask &= mask - 1; }
    [[gnu::always_inline]] bool operator!=(LanesOf other) const { return mask != other.mask; }
};

}  // namespace umber::interpreter
