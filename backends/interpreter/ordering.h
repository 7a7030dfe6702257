// Which accesses happen before which. docs/debugging.md states the rules.
//
// Groups run one after another, so one clock serves them all. It ticks when a group starts and at every barrier, and
// the time of an access thus says which group made it, and between which barriers.
#pragma once

#include <vector>

#include "backends/interpreter/lane_mask.h"
#include "ir/support/arena.h"
#include "ir/support/hash_index.h"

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
    /// Whether atomics have handed what an earlier group did at `time` to the running one.
    bool was_handed_over(uint32_t time);

    /// The running group has something to hand over, once a barrier has passed.
    void note_buffer_access() { has_accessed_ = true; }
    /// `atomic` is any number that tells one atomic in a buffer from the others.
    void acquire(uint64_t atomic);
    void release(uint64_t atomic);

private:
    uint32_t tick();

    struct Group {
        uint32_t start = 0;
        uint32_t first_acquisition = 0;
    };
    /// The groups that wrote an atomic after a barrier, and so hand all that came before it to later readers.
    struct Channel {
        std::vector<uint32_t> barriers;  ///< The time of each one's barrier, in rising order.
        uint32_t last_reader = 0;        ///< The start of that group.
        uint32_t search = 0;             ///< The last search that came here, and how many barriers it has followed.
        uint32_t followed = 0;
    };
    struct Acquisition {
        uint32_t channel = 0;
        uint32_t barriers = 0;  ///< How many of the channel's were there to see.
        uint32_t time = 0;
    };

    uint32_t subgroup_size_;
    uint32_t now_ = 0;
    uint32_t group_start_ = 0;
    uint32_t last_barrier_ = 0;
    uint32_t last_full_barrier_ = 0;
    /// For each invocation and each lane of its subgroup, the time before which that lane's accesses are ordered.
    std::vector<uint32_t> meetings_;

    bool has_accessed_ = false;
    bool can_release_ = false;
    std::vector<Group> groups_;
    std::vector<Acquisition> acquisitions_;
    std::vector<Channel> channels_;
    WordMap<uint32_t> channel_indices_;
    uint32_t searches_ = 0;
    uint32_t last_handed_over_ = 0;
};

}  // namespace umber::interpreter
