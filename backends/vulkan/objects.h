#pragma once

#include "backends/device/formats.h"
#include "backends/vulkan/device.h"

namespace umber::vulkan {

/// The format that has `channels` channels of `bytes` bytes each, or `VK_FORMAT_UNDEFINED`.
VkFormat vulkan_format(Channel channel, uint32_t bytes, uint32_t channels);
/// A depth image holds `R32f`.
VkFormat vulkan_format(ir::ImageFormat format, bool is_depth);

/// Vulkan has no empty buffer, and a shader may read a whole row of 16 bytes.
constexpr uint64_t padded_size(uint64_t bytes) { return bytes == 0 ? 16 : (bytes + 15) / 16 * 16; }

VkImageViewType view_type(const ir::ImageShape& shape);
VkShaderStageFlagBits stage_bit(ir::Stage stage);

/// Makes Vulkan objects, which live as long as it does.
class Objects {
public:
    explicit Objects(const Device& device) : device_(device) {}

    const Device& device() const { return device_; }
    const Functions& vk() const { return device_.vk(); }

    /// Calls a function of the form `vkCreateThing(device, info, allocator, thing)`.
    template <class Info, class Handle>
    Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                  void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info,
                  std::string_view action) {
        Handle handle = VK_NULL_HANDLE;
        check(make(device_.handle(), &info, nullptr, &handle), action);
        return own(handle, destroy);
    }
    template <class Handle>
    Handle own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
        cleanup_.add([device = device_.handle(), handle, destroy] { destroy(device, handle, nullptr); });
        return handle;
    }

    /// In device-local memory, or with `mapping` in memory that the host reaches there.
    VkBuffer create_buffer(uint64_t size, VkBufferUsageFlags usage, uint8_t** mapping = nullptr);
    /// Of a buffer that has the usage for it.
    uint64_t address_of(VkBuffer buffer) const;
    /// `what` names the image in errors.
    VkImage create_image(const Image& image, const ir::ImageShape& shape, VkImageUsageFlags usage,
                         const std::string& what);
    /// `shader` and `specializations` must outlive the pipeline's creation.
    VkPipelineShaderStageCreateInfo add_stage(const Shader& shader, const VkSpecializationInfo& specializations);
    VkSampler create_sampler(const Sampler& sampler, bool compares);
    VkDescriptorSetLayout create_set_layout(List<VkDescriptorSetLayoutBinding> bindings);
    /// A range without a size stands for no push constants.
    VkPipelineLayout create_pipeline_layout(List<VkDescriptorSetLayout> sets, const VkPushConstantRange& push);
    VkDescriptorPool create_descriptor_pool(uint32_t sets, List<VkDescriptorPoolSize> sizes);

private:
    VkDeviceMemory allocate(const VkMemoryRequirements& requirements, bool is_for_host, bool has_address = false);
    /// Gives memory to the levels of a sparse image that are to have some.
    void bind_resident_levels(VkImage handle, const Image& image, const std::string& what);

    const Device& device_;
    Cleanup cleanup_;
};

/// Gives a new image the general layout.
void record_general_layout(const Functions& vk, VkCommandBuffer commands, VkImage image,
                           const VkImageSubresourceRange& range);

}  // namespace umber::vulkan
