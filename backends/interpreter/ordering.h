// Which accesses happen before which. docs/debugging.md states the rules.
//
// Groups run one after another, so one clock serves them all. It ticks when a group starts, at every barrier and at
// every release, and the time of an access thus says which group made it, and between which of those.
#pragma once

#include <vector>

#include "backends/interpreter/lane_mask.h"
#include "ir/memory_order.h"
#include "ir/support/arena.h"
#include "ir/support/hash_index.h"
#include "ir/support/id.h"

namespace umber::interpreter {

class Ordering {
public:
    explicit Ordering(uint32_t subgroup_size) : subgroup_size_(subgroup_size) {}

    /// Never zero.
    uint32_t now() const { return now_; }
    uint32_t group_start() const { return group_start_; }
    uint32_t group_at(uint32_t time) const;

    void begin_group();
    void barrier(bool orders_buffers);
    /// `first` is the invocation in lane 0.
    void subgroup_barrier(uint32_t first, LaneMask lanes);

    /// Whether what `other` did at `time`, in the running group, comes before what `invocation` does now.
    bool precedes_in_group(uint32_t time, uint32_t other, uint32_t invocation, bool is_workgroup_memory) const {
        if (other == invocation || time < (is_workgroup_memory ? last_barrier_ : last_full_barrier_)) return true;
        const size_t meeting = size_t{invocation} * subgroup_size_ + other % subgroup_size_;
        return (other ^ invocation) < subgroup_size_ && meeting < meetings_.size() && time < meetings_[meeting];
    }
    /// The same, by way of atomics, for an access in any group.
    bool was_handed_over(uint32_t time, uint32_t other, uint32_t invocation, bool is_workgroup_memory);
    /// The narrowest that takes in both invocations.
    ir::MemoryScope scope_between(bool is_one_group, uint32_t first, uint32_t second) const;

    /// One invocation's operation.
    struct Atomic {
        uint64_t name = 0;  ///< Any number that tells its place from the others.
        uint32_t invocation = 0;
        ir::MemoryOrder order;
        bool is_in_workgroup = false;
    };

    /// The running group has something to hand over, once a barrier has passed.
    void note_buffer_access() { has_accessed_ = true; }
    void read(const Atomic& atomic);
    /// A plain store ends what earlier writers released. An update passes it on.
    void write(const Atomic& atomic, bool is_store);
    void fence(uint32_t invocation, ir::MemoryOrder order);

private:
    static constexpr uint32_t kNone = UINT32_MAX;

    struct Group {
        uint32_t start = 0;
        uint32_t first_acquisition = 0;
    };
    /// What an invocation knew of its own group when it released.
    struct Release {
        uint32_t time = 0;
        uint32_t invocation = kNone;  ///< None for a barrier, which speaks for the whole group.
        uint32_t last_barrier = 0;
        uint32_t last_full_barrier = 0;
        uint32_t meetings = kNone;  ///< Its row, in `past_meetings_`.
        ir::MemoryScope scope = ir::MemoryScope::Device;
        uint32_t group = 0;
        uint32_t search = 0;  ///< The last that followed it.
    };
    /// What has been released through one atomic.
    struct Channel {
        std::vector<Release> releases;  ///< Group by group.
        uint32_t first_live = 0;
        uint32_t released_barrier = 0;  ///< The time of the last barrier among the live ones.
        bool has_only_barriers = true;
        uint32_t last_reader = 0;  ///< The start of that group.
        uint32_t search = 0;       ///< The last search that came here, and up to where it has followed every release.
        uint32_t followed = 0;
    };
    /// A read of an atomic. If it is relaxed, it gains only what barriers released, until a fence or barrier follows.
    struct Acquisition {
        uint32_t channel = 0;
        uint32_t first = 0;  ///< With `end`, the releases that were there to see.
        uint32_t end = 0;
        uint32_t time = 0;
        uint32_t invocation = 0;
        ir::MemoryScope scope = ir::MemoryScope::Device;
        bool is_relaxed = false;
        bool is_fenced = false;
    };
    class Search;

    uint32_t tick();
    uint32_t group() const { return size32(groups_) - 1; }
    Release release_now(uint32_t invocation, ir::MemoryScope scope);
    /// Makes the group's relaxed reads acquire now: those of one invocation, or with `kNone` all.
    void acquire_earlier_reads(uint32_t invocation, ir::MemoryScope scope);

    uint32_t subgroup_size_;
    uint32_t now_ = 0;
    uint32_t group_start_ = 0;
    uint32_t last_barrier_ = 0;
    uint32_t last_full_barrier_ = 0;
    uint32_t last_meeting_ = 0;
    /// For each invocation and each lane of its subgroup, the time before which that lane's accesses are ordered.
    std::vector<uint32_t> meetings_;
    std::vector<uint32_t> past_meetings_;

    bool has_accessed_ = false;
    bool can_release_ = false;
    bool has_only_barriers_ = true;  ///< Among the releases of all channels.
    std::vector<Group> groups_;
    std::vector<Acquisition> acquisitions_;
    uint32_t first_unfenced_ = 0;  ///< Among those.
    std::vector<Channel> channels_;
    WordMap<uint32_t> channel_indices_;
    WordMap<uint32_t> last_acquisitions_;  ///< In the running group, by channel and invocation.
    std::vector<Release> fences_;          ///< Each invocation's last that released.
    uint32_t searches_ = 0;
    uint32_t last_handed_over_ = 0;
};

}  // namespace umber::interpreter
