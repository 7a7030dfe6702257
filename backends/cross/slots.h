// What the targets' ways of placing resources have in common.
#pragma once

#include <map>
#include <set>

#include "backends/cross/cross.h"

namespace umber::cross {

/// SPIRV-Cross's limit for MSL.
inline constexpr uint32_t kArgumentBuffers = 8;

/// The last one wins, as with any flag.
const SlotOverride* override_for(const Job& job, std::string_view name);

const ir::Global& global_of(const Job& job, const reflect::Resource& resource);

/// The resources that one pipeline may hold along with the entry point's, by set and binding. Push constants come last.
std::vector<const ir::Global*> linked_resources(const Job& job);

/// How many slots in a row a resource takes: more than one for an array of descriptors. No table is as long as the
/// most.
uint32_t slot_count(const Job& job, const ir::Global* global);

/// Reports what overrides have put in one slot.
void check_slots(const Job& job);

/// What `--slot` calls an implicit resource: `@num_groups`, or `@set2` for an argument buffer.
std::string implicit_name(reflect::ImplicitResource::Purpose purpose, uint32_t set = 0);

/// Hands out the lowest numbers that no override has taken.
class Numbering {
public:
    explicit Numbering(uint32_t first = 0) : next_(first) {}

    void reserve(const SlotOverride* given, uint32_t count = 1) {
        for (uint32_t offset = 0; given != nullptr && offset < count; ++offset) taken_.insert(given->index + offset);
    }
    /// Gives the first of `count` numbers in a row.
    uint32_t take(const SlotOverride* given, uint32_t count = 1) {
        if (given != nullptr) return given->index;
        for (auto taken = taken_.lower_bound(next_); taken != taken_.end() && *taken < next_ + count; ++taken)
            next_ = *taken + 1;
        next_ += count;
        return next_ - count;
    }

private:
    std::set<uint32_t> taken_;
    uint32_t next_;
};

/// The slots of HLSL or MSL, whether or not the text comes to use them. So no slot depends on optimisation.
class SlotPlan {
public:
    using Purpose = reflect::ImplicitResource::Purpose;

    struct Entry {
        reflect::Slot slot;
        const ir::Global* global = nullptr;  ///< None for an implicit resource.
        bool is_second = false;              ///< A combined texture's sampler.
        Purpose purpose = Purpose::BufferSizes;
        uint32_t set = 0;  ///< Of an argument buffer, or of the sizes in one.
    };

    explicit SlotPlan(const Job& job) : job_(job) {}

    void add(const ir::Global& global, const reflect::Slot& slot);
    void add(Purpose purpose, const reflect::Slot& slot, uint32_t set = 0);
    /// Moves only what is overridden.
    void apply_overrides();
    /// Numbers each kind and space from 0, in the order of adding, around the overrides.
    void number();
    void set_limits(std::map<reflect::Slot::Kind, uint32_t> counts) { limits_ = std::move(counts); }

    const std::vector<Entry>& entries() const { return entries_; }
    bool is_within_limit(const reflect::Slot& slot) const;
    std::vector<reflect::Slot> slots_of(const reflect::Resource& resource) const;
    reflect::Slot slot_of(Purpose purpose, uint32_t set = 0) const;

    /// These enter what the text declares in reflection, and report a slot that the target does not have.
    void report(reflect::Resource& resource, const std::array<std::string, 2>& symbols) const;
    void report(Purpose purpose, std::string symbol, uint32_t set = 0) const;

private:
    const SlotOverride* override_of(const Entry& entry) const;
    void check_limit(const reflect::Slot& slot, std::string_view name, Span span) const;

    const Job& job_;
    std::vector<Entry> entries_;
    std::map<reflect::Slot::Kind, uint32_t> limits_;
};

}  // namespace umber::cross
