// Searches backwards from the running invocation, through what it has acquired, for an earlier access. Only what would
// otherwise be a race comes here, so no invocation pays for carrying a vector clock.
#include <algorithm>
#include <utility>

#include "backends/interpreter/ordering.h"

namespace umber::interpreter {

class Ordering::Search {
public:
    /// For what `invocation` did at `time`.
    Search(Ordering& ordering, uint32_t time, uint32_t invocation, bool is_workgroup_memory)
        : ordering_(ordering),
          time_(time),
          invocation_(invocation),
          group_(ordering.group_at(time)),
          is_workgroup_memory_(is_workgroup_memory),
          number_(++ordering.searches_) {}

    bool reaches(uint32_t reader) {
        const auto is_known = [&](const Acquisition& read) {
            return ordering_.precedes_in_group(read.time, read.invocation, reader, is_workgroup_memory_);
        };
        if (finds_in_reads(ordering_.group(), kNone, is_known)) return true;
        while (!pending_.empty()) {
            const Lead lead = pending_.back();
            pending_.pop_back();
            if (follow(lead)) return true;
        }
        return false;
    }

private:
    /// An acquisition that comes before the running invocation.
    struct Lead {
        const Acquisition* read;
        uint32_t group;
        uint32_t first;  ///< Its first release that is late enough to matter.
        bool is_own;     ///< Whether it counts for more than the barriers' releases, which the whole group gains.
    };

    bool precedes(uint32_t time, uint32_t invocation, const Release& release) const {
        if (time < (is_workgroup_memory_ ? release.last_barrier : release.last_full_barrier)) return true;
        if (invocation == release.invocation) return time < release.time;
        const uint32_t size = ordering_.subgroup_size_;
        return release.meetings != kNone && (invocation ^ release.invocation) < size &&
               time < ordering_.past_meetings_[release.meetings + invocation % size];
    }

    bool gains(const Lead& lead, const Release& release) const {
        if (!lead.is_own && release.invocation != kNone) return false;
        return std::max(release.scope, lead.read->scope) <=
               ordering_.scope_between(release.group == lead.group, release.invocation, lead.read->invocation);
    }

    /// Looks at the reads that `group` made before `time`, the latest first, and notes those that may lead further.
    template <class IsKnown>
    bool finds_in_reads(uint32_t group, uint32_t time, const IsKnown& is_known) {
        const std::vector<Group>& groups = ordering_.groups_;
        const uint32_t end =
            group + 1 < groups.size() ? groups[group + 1].first_acquisition : size32(ordering_.acquisitions_);
        for (uint32_t index = end; index-- > groups[group].first_acquisition;) {
            const Acquisition& read = ordering_.acquisitions_[index];
            if (read.time < time_) break;
            if (read.time >= time) continue;
            const List<Release> releases = List<Release>(ordering_.channels_[read.channel].releases).first(read.end);
            const auto first = std::ranges::lower_bound(releases.subspan(read.first), group_, {}, &Release::group);
            const auto last = std::ranges::upper_bound(first, releases.end(), group_, {}, &Release::group);
            const Lead lead{&read, group, static_cast<uint32_t>(first - releases.begin()),
                            !read.is_relaxed && is_known(read)};
            for (auto release = last; release != first;) {
                --release;
                if (gains(lead, *release) && precedes(time_, invocation_, *release)) return true;
            }
            if (first != releases.end()) pending_.push_back(lead);
        }
        return false;
    }

    bool follow(const Lead& lead) {
        Channel& channel = ordering_.channels_[lead.read->channel];
        if (std::exchange(channel.search, number_) != number_) {
            const auto first = std::ranges::lower_bound(channel.releases, group_, {}, &Release::group);
            channel.followed = static_cast<uint32_t>(first - channel.releases.begin());
        }
        for (uint32_t index = std::max(lead.first, channel.followed); index < lead.read->end; ++index) {
            Release& release = channel.releases[index];
            const bool is_new = release.search != number_ && release.time > time_;
            if (is_new && !gains(lead, release)) continue;
            release.search = number_;
            if (index == channel.followed) ++channel.followed;
            const auto is_known = [&](const Acquisition& read) {
                return precedes(read.time, read.invocation, release);
            };
            if (is_new && finds_in_reads(release.group, release.time, is_known)) return true;
        }
        return false;
    }

    Ordering& ordering_;
    uint32_t time_;
    uint32_t invocation_;
    uint32_t group_;
    bool is_workgroup_memory_;
    uint32_t number_;
    std::vector<Lead> pending_;
};

bool Ordering::was_handed_over(uint32_t time, uint32_t other, uint32_t invocation, bool is_workgroup_memory) {
    // What barriers hand over does not depend on who asks.
    if (has_only_barriers_ && time >= group_start_) return false;
    if (has_only_barriers_ && time == last_handed_over_) return true;
    const bool is_found = Search(*this, time, other, is_workgroup_memory).reaches(invocation);
    if (is_found) last_handed_over_ = time;
    return is_found;
}

}  // namespace umber::interpreter
