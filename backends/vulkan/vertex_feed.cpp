#include "backends/vulkan/vertex_feed.h"

#include "backends/device/check_job.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

VkBuffer add_words(Batch& batch, List<uint32_t> words, VkBufferUsageFlags usage) {
    return batch.add_buffer({reinterpret_cast<const uint8_t*>(words.data()), words.size_bytes()}, words.size_bytes(),
                            usage);
}

}  // namespace

VertexFeed::VertexFeed(Batch& batch, const DrawJob& job, const reflect::EntryPoint& vertex) : batch_(batch), job_(job) {
    add_attributes(vertex);
    if (!job.indices.empty()) {
        VkBuffer indices = add_words(batch, job.indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
        batch.vk().CmdBindIndexBuffer(batch.commands(), indices, 0, VK_INDEX_TYPE_UINT32);
    }
    if (job.ranges.size() > 1) add_commands();
}

/// Each input has a buffer of its own.
void VertexFeed::add_attributes(const reflect::EntryPoint& vertex) {
    const Device& device = batch_.device();
    const VkPhysicalDeviceLimits& limits = device.limits();
    device.require_within(vertex.inputs.size(), limits.maxVertexInputBindings, "vertex inputs");
    const auto limit = [&](uint64_t locations, const std::string& name) {
        device.require_within(locations, limits.maxVertexInputAttributes,
                              format("locations for inputs up to `{}`", name));
    };
    for (const device::Slot& slot : device::slots_of(vertex, vertex.inputs, limit)) {
        const VkFormat format = vulkan_format(slot.channel, slot.channel_bytes, slot.lanes);
        if ((device.format_properties(format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0) {
            device.lacks(umber::format("a vertex format for `{}`", vertex.inputs[slot.varying].name));
        }
        attributes_.push_back({slot.location, static_cast<uint32_t>(slot.varying), format, slot.offset});
    }
    for (uint32_t i = 0; i < vertex.inputs.size(); ++i) {
        bindings_.push_back({i, static_cast<uint32_t>(vertex.types[vertex.inputs[i].type].size)});
        const List<uint8_t> bytes = job_.attributes[i];
        // Some drivers fetch a whole vec4 for a shorter vector.
        VkBuffer buffer = batch_.add_buffer(bytes, bytes.size() + 16, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
        const VkDeviceSize offset = 0;
        batch_.vk().CmdBindVertexBuffers(batch_.commands(), i, 1, &buffer, &offset);
    }
}

void VertexFeed::add_commands() {
    const Device& device = batch_.device();
    device.require_feature("multiDrawIndirect", "a draw of several ranges");
    device.require_within(job_.ranges.size(), device.limits().maxDrawIndirectCount, "ranges");
    std::vector<uint32_t> words;
    for (const DrawRange& range : job_.ranges) {
        if (range.first_instance != 0) device.require_feature("drawIndirectFirstInstance", "a range's first instance");
        words.insert(words.end(), {range.count, range.instances, range.first});
        if (!job_.indices.empty()) words.push_back(range.base_vertex);
        words.push_back(range.first_instance);
    }
    commands_ = add_words(batch_, words, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
}

VkPipelineVertexInputStateCreateInfo VertexFeed::input_state() const {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = size32(bindings_),
            .pVertexBindingDescriptions = bindings_.data(),
            .vertexAttributeDescriptionCount = size32(attributes_),
            .pVertexAttributeDescriptions = attributes_.data()};
}

void VertexFeed::record_draws() const {
    const Functions& vk = batch_.vk();
    VkCommandBuffer commands = batch_.commands();
    const bool is_indexed = !job_.indices.empty();
    if (commands_ != VK_NULL_HANDLE && is_indexed) {
        return vk.CmdDrawIndexedIndirect(commands, commands_, 0, size32(job_.ranges),
                                         sizeof(VkDrawIndexedIndirectCommand));
    }
    if (commands_ != VK_NULL_HANDLE) {
        return vk.CmdDrawIndirect(commands, commands_, 0, size32(job_.ranges), sizeof(VkDrawIndirectCommand));
    }
    for (const auto& [count, instances, first, first_instance, base_vertex] : job_.ranges) {
        if (is_indexed) {
            vk.CmdDrawIndexed(commands, count, instances, first, static_cast<int32_t>(base_vertex), first_instance);
        } else {
            vk.CmdDraw(commands, count, instances, first, first_instance);
        }
    }
}

}  // namespace umber::vulkan
