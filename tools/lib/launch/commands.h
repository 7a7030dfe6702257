#pragma once

#include <unordered_set>

#include "tools/lib/launch/descriptor_sets.h"
#include "tools/lib/launch/hazards.h"

namespace umber::launcher {

/// Each command is checked in full before any of it is recorded.
class Commands {
public:
    using BufferPointer = std::shared_ptr<const Buffer>;

    explicit Commands(std::shared_ptr<Context> context);

    void dispatch(const std::shared_ptr<const Kernel>& kernel, const Arguments& arguments,
                  std::array<uint32_t, 3> groups);
    void dispatch_indirect(const std::shared_ptr<const Kernel>& kernel, const Arguments& arguments,
                           const BufferPointer& counts, uint64_t offset);
    void copy(const BufferPointer& to, uint64_t to_offset, const BufferPointer& from, uint64_t from_offset,
              uint64_t size);
    void fill(const BufferPointer& buffer, uint64_t offset, uint64_t size, uint32_t word);
    void barrier();
    /// Gives its index.
    uint32_t timestamp();

    void submit() { recording_.submit(); }
    void wait() { recording_.wait(); }
    /// In seconds.
    double elapsed(uint32_t from, uint32_t to);
    void reset();

private:
    /// All that the recorded commands refer to.
    struct Contents {
        explicit Contents(const vulkan::Device& device) : sets(device), objects(device) {}

        std::unordered_set<std::shared_ptr<const Resource>> resources;
        DescriptorSets sets;
        vulkan::Objects objects;
        std::vector<VkQueryPool> timestamp_pools;
        uint32_t timestamp_count = 0;
        Hazards hazards;
        const Kernel* bound_kernel = nullptr;
    };

    void require_open() const;
    /// Checks a range of a buffer, and keeps the buffer alive.
    Access access(const BufferPointer& buffer, uint64_t offset, uint64_t size, bool writes);
    void order(List<Access> accesses);
    /// Records all of a dispatch but the command itself, which has `accesses` besides those of the arguments.
    void prepare(const std::shared_ptr<const Kernel>& kernel, const Arguments& arguments, std::vector<Access> accesses);
    uint64_t ticks(uint32_t timestamp) const;

    std::shared_ptr<Context> context_;
    const vulkan::Device& device_;
    const vulkan::Functions& vk_;
    std::unique_ptr<Contents> contents_;
    Recording recording_;  ///< Last, so that it waits for the device before the rest goes.
};

}  // namespace umber::launcher
