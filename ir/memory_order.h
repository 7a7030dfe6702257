// What an atomic or a fence orders, and among whom. It is their immediate, in which zero is relaxed for the device.
#pragma once

#include <cstdint>
#include <string_view>

#include "ir/op.h"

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
    /// A load cannot release, a store cannot acquire, and a fence must do one or the other.
    static constexpr bool suits(Op op, uint64_t immediate) {
        const uint64_t barred = op == Op::AtomicLoad ? kRelease : op == Op::AtomicStore ? kAcquire : 0;
        return immediate < kLimit && (immediate & barred) == 0 &&
               (op != Op::Fence || (immediate & (kAcquire | kRelease)) != 0);
    }
};

constexpr bool has_memory_order(Op op) { return is_memory_atomic(op) || op == Op::Fence; }

}  // namespace umber::ir
