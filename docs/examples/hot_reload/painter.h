// The Vulkan half of the example, which knows nothing of Umber: a compute pipeline that paints into a buffer.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <span>

class Painter {
public:
    static constexpr uint32_t kSide = 256;

    /// The push constants.
    struct Frame {
        uint32_t width = kSide;
        uint32_t height = kSide;
        float time = 0;
        uint32_t padding = 0;
    };

    Painter();
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    ~Painter();

    /// Replaces the pipeline and nothing else. Its one buffer is at set 0, binding 0. If this throws, the old one
    /// stays.
    void set_shader(std::span<const uint32_t> spirv, const char* symbol, VkExtent2D workgroup_size);
    bool has_shader() const { return pipeline_ != VK_NULL_HANDLE; }
    /// Gives RGBA bytes, which last until the next call.
    std::span<const uint8_t> paint(float time);

private:
    void create_device();
    void create_pixels();
    void create_layouts();

    VkInstance instance_{};
    VkPhysicalDevice physical_device_{};
    VkDevice device_{};
    VkQueue queue_{};
    VkCommandPool command_pool_{};
    VkCommandBuffer commands_{};
    VkBuffer pixels_{};
    VkDeviceMemory memory_{};
    void* mapped_ = nullptr;
    VkDescriptorSetLayout set_layout_{};
    VkDescriptorPool descriptor_pool_{};
    VkDescriptorSet set_{};
    VkPipelineLayout layout_{};
    VkPipeline pipeline_{};
    VkExtent2D workgroup_size_{};
};
