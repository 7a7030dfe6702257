#pragma once

#include <array>
#include <memory>
#include <optional>

#include "tools/lib/launch/recording.h"

namespace umber::launcher {

/// An open device, and the way to and from its memory. Any number of threads may use one.
class Context {
public:
    /// A transfer goes through two staging buffers of this size in turn, so the host fills or empties one while the
    /// device copies the other, and a large one takes no more of the host's memory than a small one.
    static constexpr uint64_t kStagingBytes = uint64_t{4} << 20;

    explicit Context(bool validate);

    vulkan::Device& device() { return device_; }
    const vulkan::Functions& vk() const { return device_.vk(); }
    std::mutex& queue_mutex() { return queue_mutex_; }
    /// How many bits of a timestamp count. Zero if the device has none.
    uint32_t timestamp_bits() const { return timestamp_bits_; }

    /// Records the copy of `size` bytes, which lie at `offset` in the whole, from or to the start of `staging`.
    using Copy = std::function<void(VkCommandBuffer commands, VkBuffer staging, uint64_t offset, uint64_t size)>;

    // All three wait for the device. Each piece is a multiple of `unit` bytes.
    void upload(List<uint8_t> bytes, uint64_t unit, const Copy& copy);
    void download(std::span<uint8_t> bytes, uint64_t unit, const Copy& copy);
    void run(const std::function<void(VkCommandBuffer commands)>& record);

private:
    struct Lane {
        Lane(const vulkan::Device& device, std::mutex& queue_mutex);

        vulkan::Objects objects;
        uint8_t* bytes = nullptr;
        VkBuffer buffer;
        Recording recording;
    };

    Lane& lane(uint64_t piece);
    uint64_t piece_size(uint64_t unit) const;

    vulkan::Device device_;
    uint32_t timestamp_bits_ = 0;
    std::mutex queue_mutex_;
    std::mutex lanes_mutex_;
    std::array<std::optional<Lane>, 2> lanes_;
};

}  // namespace umber::launcher
