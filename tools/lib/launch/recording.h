#pragma once

#include <mutex>

#include "backends/vulkan/objects.h"

namespace umber::launcher {

/// A command buffer that can be run many times. Each run comes after all that was submitted before it.
class Recording {
public:
    /// `queue_mutex` guards the device's queue.
    Recording(const vulkan::Device& device, std::mutex& queue_mutex);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording();

    VkCommandBuffer commands() const { return commands_; }
    bool is_open() const { return is_open_; }

    /// Waits, forgets the commands, and opens it.
    void begin();
    /// Makes what came before visible to what follows on the device.
    void barrier() const;
    /// The same for the host, which is to read a copy.
    void barrier_for_host() const;
    /// Closes it, if it is open.
    void submit();
    void wait();

private:
    vulkan::Objects objects_;
    const vulkan::Functions& vk_;
    std::mutex& queue_mutex_;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkFence fence_ = VK_NULL_HANDLE;
    bool is_open_ = false;
    bool is_running_ = false;
};

}  // namespace umber::launcher
