// The pointers among a job's arguments, and the buffers that only they reach.
#pragma once

#include <functional>

#include "backends/device/device.h"
#include "backends/device/values.h"
#include "tools/lib/runner.h"

namespace umber::runner {

/// For each entry point that has any, a stand-in whose resources are the buffers that `settings` point to and that are
/// no parameter. Each is a slice of what the first pointer to it points to.
std::vector<reflect::EntryPoint> describe_pointees(List<const reflect::EntryPoint*> entries,
                                                   List<std::string> settings);

class Pointers {
public:
    /// Gives the number of a parameter's binding, if the name is one's.
    using FindBinding = std::function<std::optional<uint32_t>(const std::string& name)>;

    Pointers(List<const reflect::EntryPoint*> entries, const Arguments& arguments);

    /// Whether the name is that of a buffer without a binding.
    bool is_allocation(const std::string& name) const { return allocations_.contains(name); }
    PointerTargets& targets_in(const std::string& buffer) { return targets_[buffer]; }
    /// Returns whether the setting leads into a buffer without a binding.
    bool apply(const std::string& setting);
    /// Adds the allocations and the links. Called once, after every setting.
    void finish(const FindBinding& find_binding, device::Resources& resources);
    void collect(const device::Resources& resources, RunResult& result) const;

private:
    void link(const BufferLink& link, const FindBinding& find_binding, device::Resources& resources);

    const Arguments& arguments_;
    std::vector<reflect::EntryPoint> pointees_;
    std::map<std::string, Bytes> allocations_;
    std::map<std::string, PointerTargets> targets_;  ///< By the buffer that holds the pointers.
    std::map<std::string, uint32_t> target_numbers_;
};

}  // namespace umber::runner
