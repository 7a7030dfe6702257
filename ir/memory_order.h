// What an atomic or a fence orders, and among whom. It is their immediate, in which zero is relaxed for the device.
#pragma once

#include <cstdint>
#include <string_view>

namespace umber::ir {

/// From the widest to the narrowest.
enum class MemoryScope : uint8_t { Device, Workgroup, Subgroup };
inline constexpr std::string_view kMemoryScopeWords[] = {"", "workgroup", "subgroup"};

struct MemoryOrder {
    /// `stdlib/sync.umb` spells out the same bits.
    static constexpr uint32_t kAcquire = 1, kRelease = 2, kScopeShift = 2, kLimit = 3 << kScopeShift;

    bool acquires = false;
    bool releases = false;
    MemoryScope scope = MemoryScope::Device;

    static constexpr MemoryOrder of(uint32_t immediate) {
        return {(immediate & kAcquire) != 0, (immediate & kRelease) != 0,
                static_cast<MemoryScope>(immediate >> kScopeShift)};
    }
    constexpr uint32_t immediate() const {
        return (acquires ? kAcquire : 0) | (releases ? kRelease : 0) | static_cast<uint32_t>(scope) << kScopeShift;
    }
    constexpr bool is_relaxed() const { return !acquires && !releases; }
};

}  // namespace umber::ir
