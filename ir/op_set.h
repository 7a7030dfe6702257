#pragma once

#include <algorithm>
#include <initializer_list>

#include "ir/op.h"

namespace umber::ir {

/// A set of ops in one word. It tells apart those that passes look for: structure, memory, aggregates and the
/// simplest arithmetic. The ops after those all count as one.
class OpSet {
public:
    constexpr OpSet() = default;
    constexpr OpSet(std::initializer_list<Op> ops) {
        for (const Op op : ops) add(op);
    }
    /// The ops before `end` in `ops.def`.
    static constexpr OpSet before(Op end) { return OpSet(bit(end) - 1); }
    static constexpr OpSet all() { return OpSet(UINT64_MAX); }

    constexpr void add(Op op) { bits_ |= bit(op); }
    constexpr bool has(Op op) const { return (bits_ & bit(op)) != 0; }
    constexpr bool has_any(OpSet other) const { return (bits_ & other.bits_) != 0; }
    constexpr OpSet operator|(OpSet other) const { return OpSet(bits_ | other.bits_); }

private:
    constexpr explicit OpSet(uint64_t bits) : bits_(bits) {}
    static constexpr uint64_t bit(Op op) { return uint64_t{1} << std::min(static_cast<uint32_t>(op), 63U); }

    uint64_t bits_ = 0;
};

/// The markers of structure and the terminators, with `Nop` and `Param`.
inline constexpr OpSet kStructureOps = OpSet::before(Op::Call);

}  // namespace umber::ir
