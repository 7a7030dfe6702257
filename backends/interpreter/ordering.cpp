#include "backends/interpreter/ordering.h"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/device/device.h"

namespace umber::interpreter {

using ir::MemoryScope;

uint32_t Ordering::group_at(uint32_t time) const {
    return static_cast<uint32_t>(std::ranges::upper_bound(groups_, time, {}, &Group::start) - groups_.begin()) - 1;
}

uint32_t Ordering::tick() {
    if (now_ != UINT32_MAX - 1) return ++now_;
    throw device::Error(device::Error::Kind::Unsupported,
                        "the job passes more barriers than the interpreter can count");
}

void Ordering::begin_group() {
    group_start_ = tick();
    groups_.push_back({now_, size32(acquisitions_)});
    has_accessed_ = can_release_ = false;
    last_handed_over_ = 0;
    first_unfenced_ = size32(acquisitions_);
    if (last_acquisitions_.size() != 0) last_acquisitions_ = {};
}

void Ordering::barrier(bool orders_buffers) {
    if (orders_buffers) acquire_earlier_reads(kNone, MemoryScope::Device);
    last_barrier_ = tick();
    if (!orders_buffers) return;
    last_full_barrier_ = now_;
    can_release_ = has_accessed_;
}

void Ordering::subgroup_barrier(uint32_t first, LaneMask lanes) {
    const size_t size = subgroup_size_;
    if (meetings_.size() < (first + size) * size) meetings_.resize((first + size) * size);
    uint32_t* rows = &meetings_[first * size];
    // The lanes that meet also learn what each of them knew of the absent ones.
    std::array<uint32_t, kMaxLanes> known{};
    last_meeting_ = tick();
    for (const uint32_t lane : LanesOf{lanes}) known[lane] = now_;
    for (const uint32_t absent : LanesOf{lowest_lanes(subgroup_size_) & ~lanes}) {
        for (const uint32_t lane : LanesOf{lanes}) known[absent] = std::max(known[absent], rows[lane * size + absent]);
    }
    for (const uint32_t lane : LanesOf{lanes}) std::copy_n(known.begin(), size, rows + lane * size);
}

MemoryScope Ordering::scope_between(bool is_one_group, uint32_t first, uint32_t second) const {
    if (!is_one_group) return MemoryScope::Device;
    return (first ^ second) < subgroup_size_ ? MemoryScope::Subgroup : MemoryScope::Workgroup;
}

void Ordering::read(const Atomic& atomic) {
    const uint32_t* index = channel_indices_.find(atomic.name);
    if (index == nullptr) return;
    Channel& channel = channels_[*index];
    const Acquisition seen{*index,
                           channel.first_live,
                           size32(channel.releases),
                           now_,
                           atomic.invocation,
                           atomic.order.scope,
                           !atomic.order.acquires};
    if (seen.first == seen.end) return;
    // A loop that waits for an atomic reads the same many times over.
    if (channel.has_only_barriers && seen.scope == MemoryScope::Device) {
        if (std::exchange(channel.last_reader, group_start_) == group_start_) return;
    } else {
        const uint64_t key = pair_key(*index, atomic.invocation);
        const uint32_t* last = last_acquisitions_.find(key);
        const Acquisition* known = last != nullptr ? &acquisitions_[*last] : nullptr;
        if (known != nullptr && known->end == seen.end && known->scope == seen.scope &&
            known->is_relaxed == seen.is_relaxed && !known->is_fenced) {
            return;
        }
        last_acquisitions_[key] = size32(acquisitions_);
    }
    acquisitions_.push_back(seen);
    has_accessed_ = true;
}

Ordering::Release Ordering::release_now(uint32_t invocation, MemoryScope scope) {
    Release release{tick(), invocation, last_barrier_, last_full_barrier_, kNone, scope, group()};
    const size_t row = size_t{invocation} * subgroup_size_;
    if (last_meeting_ > group_start_ && row < meetings_.size()) {
        release.meetings = size32(past_meetings_);
        past_meetings_.insert(past_meetings_.end(), &meetings_[row], &meetings_[row] + subgroup_size_);
    }
    return release;
}

void Ordering::write(const Atomic& atomic, bool is_store) {
    const bool follows_fence = atomic.invocation < fences_.size() && fences_[atomic.invocation].time > group_start_;
    const bool follows_barrier = can_release_ && !atomic.is_in_workgroup;
    if (channel_indices_.find(atomic.name) == nullptr) {
        if (!atomic.order.releases && !follows_fence && !follows_barrier) return;
        channel_indices_[atomic.name] = size32(channels_);
        channels_.emplace_back();
    }
    Channel& channel = channels_[channel_indices_[atomic.name]];
    if (is_store) {
        channel.first_live = size32(channel.releases);
        channel.released_barrier = 0;
    }
    const MemoryScope scope =
        std::max(atomic.order.scope, atomic.is_in_workgroup ? MemoryScope::Workgroup : MemoryScope::Device);
    if (follows_barrier && std::exchange(channel.released_barrier, last_full_barrier_) != last_full_barrier_) {
        channel.releases.push_back(
            {last_full_barrier_, kNone, last_full_barrier_, last_full_barrier_, kNone, scope, group()});
    }
    if (!atomic.order.releases && !follows_fence) return;
    Release release = atomic.order.releases ? release_now(atomic.invocation, scope) : fences_[atomic.invocation];
    release.scope = std::max(release.scope, scope);
    channel.releases.push_back(release);
    channel.has_only_barriers = has_only_barriers_ = false;
}

void Ordering::fence(uint32_t invocation, ir::MemoryOrder order) {
    if (order.acquires) acquire_earlier_reads(invocation, order.scope);
    if (!order.releases) return;
    if (fences_.size() <= invocation) fences_.resize(invocation + 1);
    fences_[invocation] = release_now(invocation, order.scope);
}

void Ordering::acquire_earlier_reads(uint32_t invocation, MemoryScope scope) {
    if (has_only_barriers_) return;
    for (uint32_t index = first_unfenced_, end = size32(acquisitions_); index < end; ++index) {
        Acquisition read = acquisitions_[index];
        if (!read.is_relaxed || read.is_fenced || (invocation != kNone && read.invocation != invocation)) continue;
        // A narrow fence leaves something for a wider one to do.
        acquisitions_[index].is_fenced = scope <= read.scope;
        read.is_relaxed = false;
        read.time = now_;
        read.scope = std::max(read.scope, scope);
        acquisitions_.push_back(read);
    }
    if (invocation == kNone) first_unfenced_ = size32(acquisitions_);
}

}  // namespace umber::interpreter
