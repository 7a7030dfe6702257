// Decides where a list of commands needs its barriers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace umber::launcher {

struct Access {
    const void* resource = nullptr;  ///< Null for one through an address, which may touch any.
    // The bytes of a buffer, or the levels of an image.
    uint64_t begin = 0;
    uint64_t end = UINT64_MAX;
    bool writes = true;

    bool operator==(const Access&) const = default;
};

class Hazards {
public:
    /// Takes the next command's accesses, and returns whether a barrier must come before it.
    bool add(std::span<const Access> accesses) {
        const bool needs_barrier = std::ranges::any_of(accesses, [&](const Access& access) { return meets(access); });
        if (needs_barrier) clear();
        for (const Access& access : accesses) {
            std::vector<Access>& earlier = since_barrier_[access.resource];
            if (std::ranges::find(earlier, access) == earlier.end()) earlier.push_back(access);
        }
        return needs_barrier;
    }

    /// For a barrier.
    void clear() { since_barrier_.clear(); }

private:
    bool meets(const Access& access) const {
        if (access.resource == nullptr || since_barrier_.contains(nullptr)) return !since_barrier_.empty();
        const auto found = since_barrier_.find(access.resource);
        return found != since_barrier_.end() && std::ranges::any_of(found->second, [&](const Access& earlier) {
                   return (earlier.writes || access.writes) && earlier.begin < access.end && access.begin < earlier.end;
               });
    }

    std::unordered_map<const void*, std::vector<Access>> since_barrier_;
};

}  // namespace umber::launcher
