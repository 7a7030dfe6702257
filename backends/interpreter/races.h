// Finds races, and reads of workgroup memory that nothing wrote. It goes by what orders two accesses and not by when
// they ran, so one schedule finds what any would.
#pragma once

#include <array>
#include <memory>

#include "backends/interpreter/ordering.h"
#include "backends/interpreter/reporter.h"

namespace umber::interpreter {

inline constexpr uint32_t kInvocationBits = 10;
inline constexpr uint32_t kMaxInvocations = 1U << kInvocationBits;

/// Packed, because each scalar of each writable buffer has three.
class Access {
public:
    Access() = default;
    Access(uint32_t time, Site site, bool is_atomic)
        : time_(time), bits_((site << 1 | (is_atomic ? 1 : 0)) << kInvocationBits) {}

    Access by(uint32_t invocation) const {
        Access access = *this;
        access.bits_ |= invocation;
        return access;
    }
    /// Zero for none.
    uint32_t time() const { return time_; }
    Site site() const { return bits_ >> (kInvocationBits + 1); }
    bool is_atomic() const { return (bits_ & kMaxInvocations) != 0; }
    uint32_t invocation() const { return bits_ % kMaxInvocations; }

private:
    static_assert(kSiteBits + 1 + kInvocationBits <= 32);

    uint32_t time_ = 0;
    uint32_t bits_ = 0;
};

class Races {
public:
    Races(const Program& program, Reporter& reporter, Ordering& ordering);

    /// For a memory that can race, at an address within it.
    void read(uint32_t memory, uint64_t address, Access access);
    void write(uint32_t memory, uint64_t address, Access access);
    void atomic(uint32_t memory, uint64_t address, Access access, bool reads, bool writes);
    /// Call this before each barrier and at a group's end. Until then an unwritten scalar may yet be written by another
    /// invocation, which makes its read a race.
    void report_unwritten();

private:
    /// The last write, and two reads since. If the reads are unordered, then any invocation's write meets another's.
    struct History {
        Access write;
        Access first_read;
        Access second_read;
    };
    static constexpr uint32_t kPageSize = 1024;
    using Page = std::array<History, kPageSize>;

    struct Shadow {
        std::vector<std::unique_ptr<Page>> pages;
        uint32_t grain_bits = 0;
        bool is_workgroup = false;
        /// Of atomics in workgroup memory: the store that gave each its first value, unless several vied for that.
        std::vector<Access> initializers;

        History& at(uint64_t address);
    };
    struct Use {
        Access access;
        bool is_write = false;
    };
    struct UnwrittenRead {
        uint32_t memory = 0;
        uint64_t address = 0;
        Access access;
        size_t position = 0;
    };

    /// Without asking about atomics, which is slow.
    bool plainly_precedes(Access earlier, Access access, const Shadow& shadow) const;
    Invocation invocation(Access access) const { return {ordering_.group_at(access.time()), access.invocation()}; }
    void check_initializer(uint32_t memory, uint64_t address, Access access, bool reads);
    void note_unwritten(uint32_t memory, uint64_t address, Access access);
    void suspect(uint32_t memory, uint64_t address, Use earlier, Use use);
    /// Whether the scope of each of two atomic accesses takes in the other's invocation.
    bool are_in_scope(Access earlier, Access access) const;
    Shadow& shadow_of(uint32_t memory) { return shadows_[program_.memories[memory].owner]; }

    const Program& program_;
    Reporter& reporter_;
    Ordering& ordering_;
    std::vector<Shadow> shadows_;
    std::vector<UnwrittenRead> unwritten_;
    uint64_t last_race_ = UINT64_MAX;  ///< Its sites. A race tends to come again in the next lane.
};

}  // namespace umber::interpreter
