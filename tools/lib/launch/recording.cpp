#include "tools/lib/launch/recording.h"

namespace umber::launcher {

using vulkan::check;

Recording::Recording(const vulkan::Device& device, std::mutex& queue_mutex)
    : objects_(device), vk_(device.vk()), queue_mutex_(queue_mutex) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = device.queue_family()};
    pool_ = objects_.create(vk_.CreateCommandPool, vk_.DestroyCommandPool, pool, "create a command pool");
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
    check(vk_.AllocateCommandBuffers(device.handle(), &info, &commands_), "create a command buffer");
    fence_ = objects_.create(vk_.CreateFence, vk_.DestroyFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                             "create a fence");
}

Recording::~Recording() {
    if (is_running_) vk_.WaitForFences(objects_.device().handle(), 1, &fence_, VK_TRUE, UINT64_MAX);
}

void Recording::begin() {
    wait();
    check(vk_.ResetCommandPool(objects_.device().handle(), pool_, 0), "reset commands");
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vk_.BeginCommandBuffer(commands_, &info), "record commands");
    is_open_ = true;
    barrier();
}

void Recording::barrier() const {
    constexpr VkPipelineStageFlags kStages =
        VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    constexpr VkAccessFlags kWrites = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    constexpr VkAccessFlags kReads = VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kWrites, kReads | kWrites};
    vk_.CmdPipelineBarrier(commands_, kStages, kStages, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Recording::barrier_for_host() const {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                 VK_ACCESS_HOST_READ_BIT};
    vk_.CmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                           nullptr, 0, nullptr);
}

void Recording::submit() {
    if (is_open_) check(vk_.EndCommandBuffer(commands_), "record commands");
    is_open_ = false;
    wait();
    check(vk_.ResetFences(objects_.device().handle(), 1, &fence_), "reset a fence");
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    const std::lock_guard lock(queue_mutex_);
    check(vk_.QueueSubmit(objects_.device().queue(), 1, &info, fence_), "start the work");
    is_running_ = true;
}

void Recording::wait() {
    if (!is_running_) return;
    check(vk_.WaitForFences(objects_.device().handle(), 1, &fence_, VK_TRUE, UINT64_MAX), "finish the work");
    is_running_ = false;
}

}  // namespace umber::launcher
