#include "tools/lib/launch/context.h"

#include <algorithm>
#include <cstring>

namespace umber::launcher {

Context::Context(bool validate) : device_(validate) {
    uint32_t count = device_.queue_family() + 1;
    std::vector<VkQueueFamilyProperties> families(count);
    vk().GetPhysicalDeviceQueueFamilyProperties(device_.physical(), &count, families.data());
    timestamp_bits_ = families.back().timestampValidBits;
}

Context::Lane::Lane(const vulkan::Device& device, std::mutex& queue_mutex)
    : objects(device), buffer(objects.create_buffer(kStagingBytes, 0, &bytes)), recording(device, queue_mutex) {}

Context::Lane& Context::lane(uint64_t piece) {
    std::optional<Lane>& found = lanes_[piece % lanes_.size()];
    return found ? *found : found.emplace(device_, queue_mutex_);
}

uint64_t Context::piece_size(uint64_t unit) const {
    device_.require_within(unit, kStagingBytes, "bytes in a row");
    return kStagingBytes / unit * unit;
}

void Context::upload(List<uint8_t> bytes, uint64_t unit, const Copy& copy) {
    const uint64_t step = piece_size(unit);
    const std::lock_guard lock(lanes_mutex_);
    for (uint64_t offset = 0; offset < bytes.size(); offset += step) {
        const uint64_t size = std::min(step, bytes.size() - offset);
        Lane& next = lane(offset / step);
        next.recording.begin();
        std::memcpy(next.bytes, &bytes[offset], size);
        copy(next.recording.commands(), next.buffer, offset, size);
        next.recording.submit();
    }
    for (std::optional<Lane>& used : lanes_) {
        if (used) used->recording.wait();
    }
}

void Context::download(std::span<uint8_t> bytes, uint64_t unit, const Copy& copy) {
    const uint64_t step = piece_size(unit);
    const auto size_at = [&](uint64_t offset) { return std::min(step, bytes.size() - offset); };
    const auto request = [&](uint64_t offset) {
        if (offset >= bytes.size()) return;
        Lane& next = lane(offset / step);
        next.recording.begin();
        copy(next.recording.commands(), next.buffer, offset, size_at(offset));
        next.recording.barrier_for_host();
        next.recording.submit();
    };
    const std::lock_guard lock(lanes_mutex_);
    request(0);
    for (uint64_t offset = 0; offset < bytes.size(); offset += step) {
        request(offset + step);
        Lane& arrived = lane(offset / step);
        arrived.recording.wait();
        std::memcpy(&bytes[offset], arrived.bytes, size_at(offset));
    }
}

void Context::run(const std::function<void(VkCommandBuffer)>& record) {
    const std::lock_guard lock(lanes_mutex_);
    Recording& recording = lane(0).recording;
    recording.begin();
    record(recording.commands());
    recording.submit();
    recording.wait();
}

}  // namespace umber::launcher
