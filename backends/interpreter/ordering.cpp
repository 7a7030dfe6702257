#include "backends/interpreter/ordering.h"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/device/device.h"

namespace umber::interpreter {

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
}

void Ordering::barrier(bool orders_buffers) {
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
    tick();
    for (const uint32_t lane : LanesOf{lanes}) known[lane] = now_;
    for (const uint32_t absent : LanesOf{lowest_lanes(subgroup_size_) & ~lanes}) {
        for (const uint32_t lane : LanesOf{lanes}) known[absent] = std::max(known[absent], rows[lane * size + absent]);
    }
    for (const uint32_t lane : LanesOf{lanes}) std::copy_n(known.begin(), size, rows + lane * size);
}

void Ordering::acquire(uint64_t atomic) {
    const uint32_t* index = channel_indices_.find(atomic);
    if (index == nullptr) return;
    Channel& channel = channels_[*index];
    const uint32_t earlier = size32(channel.barriers) - (channel.barriers.back() > group_start_ ? 1 : 0);
    if (channel.last_reader == group_start_ || earlier == 0) return;
    channel.last_reader = group_start_;
    acquisitions_.push_back({*index, earlier, now_});
    has_accessed_ = true;
}

void Ordering::release(uint64_t atomic) {
    if (!can_release_) return;
    if (channel_indices_.find(atomic) == nullptr) {
        channel_indices_[atomic] = size32(channels_);
        channels_.emplace_back();
    }
    std::vector<uint32_t>& barriers = channels_[channel_indices_[atomic]].barriers;
    if (!barriers.empty() && barriers.back() > group_start_) barriers.pop_back();
    barriers.push_back(last_full_barrier_);
}

/// Searches backwards from the running group. Only what would otherwise be a race comes here, so no group pays for
/// carrying a vector clock.
bool Ordering::was_handed_over(uint32_t time) {
    if (time == last_handed_over_) return true;
    const uint32_t next_group_start = groups_[group_at(time) + 1].start;
    ++searches_;
    std::vector<uint32_t> pending;
    const auto finds = [&](uint32_t group, uint32_t before) {
        const uint32_t first = groups_[group].first_acquisition;
        const uint32_t last = group + 1 < groups_.size() ? groups_[group + 1].first_acquisition : size32(acquisitions_);
        for (uint32_t index = first; index < last && acquisitions_[index].time < before; ++index) {
            const List<uint32_t> seen(channels_[acquisitions_[index].channel].barriers.data(),
                                      acquisitions_[index].barriers);
            const auto next = std::ranges::upper_bound(seen, time);
            if (next == seen.end()) continue;
            if (*next < next_group_start) return true;
            pending.push_back(index);
        }
        return false;
    };

    bool is_found = finds(size32(groups_) - 1, UINT32_MAX);
    while (!is_found && !pending.empty()) {
        const Acquisition& acquisition = acquisitions_[pending.back()];
        pending.pop_back();
        Channel& channel = channels_[acquisition.channel];
        if (std::exchange(channel.search, searches_) != searches_) {
            channel.followed =
                static_cast<uint32_t>(std::ranges::upper_bound(channel.barriers, time) - channel.barriers.begin());
        }
        for (; !is_found && channel.followed < acquisition.barriers; ++channel.followed) {
            const uint32_t barrier = channel.barriers[channel.followed];
            is_found = finds(group_at(barrier), barrier);
        }
    }
    if (is_found) last_handed_over_ = time;
    return is_found;
}

}  // namespace umber::interpreter
