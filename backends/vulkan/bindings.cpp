#include "backends/vulkan/bindings.h"

#include <bit>

#include "backends/device/descriptors.h"
#include "backends/device/links.h"
#include "backends/vulkan/acceleration.h"
#include "backends/vulkan/bound_images.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

using reflect::ResourceKind;

static_assert(std::endian::native == std::endian::little, "buffers and constants are copied as they are");
static_assert(static_cast<int>(Comparison::Always) == VK_COMPARE_OP_ALWAYS);
static_assert(static_cast<int>(Addressing::Clamp) == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);

constexpr uint64_t round_up(uint64_t size, uint64_t multiple) { return (size + multiple - 1) / multiple * multiple; }

VkShaderStageFlags stage_flags(const Binding& binding) {
    VkShaderStageFlags flags = 0;
    for (const ir::Stage stage : binding.stages) flags |= stage_bit(stage);
    return flags;
}

void check_counts(const Device& device, List<Binding> bindings, VkShaderStageFlags stage) {
    const auto count = [&](ResourceKind kind) {
        return static_cast<uint64_t>(std::count_if(bindings.begin(), bindings.end(), [&](const Binding& binding) {
            return binding.resource.kind == kind && (stage_flags(binding) & stage) != 0;
        }));
    };
    const uint64_t storage = count(ResourceKind::StorageBuffer);
    const uint64_t uniforms = count(ResourceKind::UniformBuffer);
    const uint64_t images = count(ResourceKind::StorageImage) + count(ResourceKind::StorageTexelBuffer);
    const uint64_t textures =
        count(ResourceKind::Texture) + count(ResourceKind::CombinedTexture) + count(ResourceKind::UniformTexelBuffer);
    const uint64_t attachments = count(ResourceKind::InputAttachment);
    const uint64_t samplers = count(ResourceKind::Sampler) + count(ResourceKind::CombinedTexture);
    const VkPhysicalDeviceLimits& limits = device.limits();
    device.require_within(storage, limits.maxPerStageDescriptorStorageBuffers, "storage buffers");
    device.require_within(uniforms, limits.maxPerStageDescriptorUniformBuffers, "uniform buffers");
    device.require_within(images, limits.maxPerStageDescriptorStorageImages, "storage images");
    device.require_within(textures, limits.maxPerStageDescriptorSampledImages, "textures");
    device.require_within(samplers, limits.maxPerStageDescriptorSamplers, "samplers");
    device.require_within(attachments, limits.maxPerStageDescriptorInputAttachments, "input attachments");
    device.require_within(storage + uniforms + images + textures + attachments, limits.maxPerStageResources,
                          "resources");
}

class Binder {
public:
    Binder(Batch& batch, std::vector<Binding>& bindings) : batch_(batch), vk_(batch.vk()), bindings_(bindings) {}

    VkPipelineLayout bind(VkPipelineBindPoint point) {
        Binding* push = nullptr;
        for (Binding& binding : bindings_) {
            if (binding.resource.kind == ResourceKind::PushConstants) {
                push = &binding;
            } else {
                descriptors_.push_back(&binding);
            }
        }
        const std::vector<VkDescriptorSetLayout> set_layouts = create_set_layouts();
        VkPushConstantRange range{};
        if (push != nullptr) range = {stage_flags(*push), 0, static_cast<uint32_t>(round_up(push->bytes.size(), 4))};
        VkPipelineLayout layout = batch_.create_pipeline_layout(set_layouts, range);

        if (!descriptors_.empty()) {
            const std::vector<VkDescriptorSet> sets = allocate_sets(set_layouts);
            for (Binding* binding : descriptors_) write(*binding, sets[binding->resource.set]);
            vk_.CmdBindDescriptorSets(batch_.commands(), point, layout, 0, size32(sets), sets.data(), 0, nullptr);
        }
        if (push != nullptr) {
            Bytes words = push->bytes;
            words.resize(range.size);
            vk_.CmdPushConstants(batch_.commands(), layout, range.stageFlags, 0, range.size, words.data());
        }
        return layout;
    }

private:
    /// A set that nothing uses, below one that something does, is empty.
    std::vector<VkDescriptorSetLayout> create_set_layouts() {
        std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
        for (const Binding* binding : descriptors_) {
            const reflect::Resource& resource = binding->resource;
            if (resource.set >= sets.size()) sets.resize(resource.set + 1);
            auto& set = sets[resource.set];
            if (binding->element == 0)
                set.push_back({resource.binding, descriptor_type(resource.kind), 0, stage_flags(*binding)});
            ++set.back().descriptorCount;
        }
        std::vector<VkDescriptorSetLayout> layouts;
        layouts.reserve(sets.size());
        for (const auto& set : sets) layouts.push_back(batch_.create_set_layout(set));
        return layouts;
    }

    std::vector<VkDescriptorSet> allocate_sets(List<VkDescriptorSetLayout> layouts) {
        std::vector<VkDescriptorPoolSize> sizes;
        sizes.reserve(descriptors_.size());
        for (const Binding* binding : descriptors_) sizes.push_back({descriptor_type(binding->resource.kind), 1});
        const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = batch_.create_descriptor_pool(size32(layouts), sizes),
                                               .descriptorSetCount = size32(layouts),
                                               .pSetLayouts = layouts.data()};
        std::vector<VkDescriptorSet> sets(layouts.size());
        check(vk_.AllocateDescriptorSets(batch_.device().handle(), &info, sets.data()), "allocate descriptors");
        return sets;
    }

    void write(Binding& binding, VkDescriptorSet set) {
        const reflect::Resource& resource = binding.resource;
        VkDescriptorBufferInfo buffer{};
        VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        if (resource.is_buffer()) buffer = upload_buffer(binding);
        const bool is_texel_buffer = resource.image.dimension == ir::ImageDimension::Buffer;
        VkBufferView texels = is_texel_buffer ? upload_texel_buffer(batch_, binding) : VK_NULL_HANDLE;
        if (resource.is_image() && !is_texel_buffer) image.imageView = upload_image(batch_, binding);
        if (resource.kind == ResourceKind::InputAttachment)
            batch_.input_attachments().emplace_back(&binding, image.imageView);
        if (resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::CombinedTexture) {
            image.sampler = create_sampler(binding);
        }
        VkAccelerationStructureKHR built = binding.scene != nullptr ? build_scene(batch_, binding) : VK_NULL_HANDLE;
        const VkWriteDescriptorSetAccelerationStructureKHR scene{
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &built};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .pNext = binding.scene != nullptr ? &scene : nullptr,
                                         .dstSet = set,
                                         .dstBinding = resource.binding,
                                         .dstArrayElement = binding.element,
                                         .descriptorCount = 1,
                                         .descriptorType = descriptor_type(resource.kind),
                                         .pImageInfo = &image,
                                         .pBufferInfo = &buffer,
                                         .pTexelBufferView = &texels};
        vk_.UpdateDescriptorSets(batch_.device().handle(), 1, &write, 0, nullptr);
    }

    VkDescriptorBufferInfo upload_buffer(Binding& binding) {
        // Vulkan has no empty range, but in a range of one byte a slice's length rounds down to zero.
        const uint64_t size = std::max<uint64_t>(binding.bytes.size(), 1);
        const uint64_t padded = padded_size(size);
        if (binding.resource.kind == ResourceKind::UniformBuffer) {
            return {batch_.add_buffer(binding.bytes, padded, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT), 0, padded};
        }
        // Atomics write even through a read-only view, so every storage buffer comes back.
        return {batch_.add_buffer(binding.bytes, padded, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &binding.bytes), 0, size};
    }

    bool is_linear(const Binding& binding) const {
        if (binding.sampler.filter != Filter::Linear || binding.resource.sampled_textures.empty()) return false;
        for (const uint32_t index : binding.resource.sampled_textures) {
            const Binding& texture = bindings_[index];
            if (format_info(texture.image.format).is_integer()) return false;
            // Not every device can filter depths, though all can filter the results of comparing them.
            if (texture.resource.image.is_depth) return binding.resource.is_comparison;
            const VkFormatProperties properties =
                batch_.device().format_properties(vulkan_format(texture.image.format, false));
            if ((properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) == 0) {
                batch_.device().lacks(format("linear filtering for the format of `{}`", device::name_of(texture)));
            }
        }
        return true;
    }

    VkSampler create_sampler(const Binding& binding) {
        Sampler sampler = binding.sampler;
        if (!is_linear(binding)) sampler.filter = Filter::Nearest;
        return batch_.create_sampler(sampler, binding.resource.is_comparison);
    }

    Batch& batch_;
    const Functions& vk_;
    std::vector<Binding>& bindings_;
    std::vector<Binding*> descriptors_;
};

/// Comes before any upload, since any buffer may hold the address of any other.
void link_buffers(Batch& batch, Resources& resources) {
    if (resources.links.empty()) return;
    batch.device().require_feature("bufferDeviceAddress", "a pointer");
    device::write_links(resources,
                        [&](uint32_t buffer) { return batch.reserve_buffer(device::linked_bytes(resources, buffer)); });
    for (device::Allocation& allocation : resources.allocations) {
        batch.add_buffer(allocation.bytes, padded_size(allocation.bytes.size()), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                         &allocation.bytes);
    }
}

}  // namespace

VkDescriptorType descriptor_type(ResourceKind kind) {
    switch (kind) {
        case ResourceKind::StorageBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        case ResourceKind::Texture: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        case ResourceKind::CombinedTexture: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        case ResourceKind::StorageImage: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        case ResourceKind::UniformTexelBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
        case ResourceKind::StorageTexelBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
        case ResourceKind::InputAttachment: return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
        case ResourceKind::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
        case ResourceKind::AccelerationStructure: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
        case ResourceKind::UniformBuffer:
        case ResourceKind::PushConstants: break;
    }
    return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

void check_limits(const Device& device, List<Binding> bindings) {
    for (const ir::Stage stage : ir::kStages) check_counts(device, bindings, stage_bit(stage));
    const VkPhysicalDeviceLimits& limits = device.limits();
    for (const Binding& binding : bindings) {
        const reflect::Resource& resource = binding.resource;
        // A shader that never uses its scene asks for no feature itself.
        if (binding.scene != nullptr) device.require_feature("accelerationStructure", format("`{}`", resource.name));
        const uint64_t most_bytes = resource.kind == ResourceKind::PushConstants   ? limits.maxPushConstantsSize
                                    : resource.kind == ResourceKind::UniformBuffer ? limits.maxUniformBufferRange
                                                                                   : limits.maxStorageBufferRange;
        device.require_within(binding.bytes.size(), most_bytes, format("bytes in `{}`", resource.name));
        if (resource.kind == ResourceKind::PushConstants) continue;
        device.require_within(resource.set, limits.maxBoundDescriptorSets - 1, format("`{}`'s set", resource.name));
        device.require_within(resource.binding, kMaxBindingNumber, format("`{}`'s binding", resource.name));
    }
}

VkPipelineLayout bind_resources(Batch& batch, VkPipelineBindPoint point, Resources& resources) {
    check_limits(batch.device(), resources.bindings);
    link_buffers(batch, resources);
    return Binder(batch, resources.bindings).bind(point);
}

Specializations::Specializations(List<reflect::Specialization> values) {
    for (const reflect::Specialization& value : values) {
        entries_.push_back({value.id, size32(data_) * uint32_t{sizeof(uint64_t)}, value.bytes});
        data_.push_back(value.bits);
    }
    info_ = {size32(entries_), entries_.data(), data_.size() * sizeof(uint64_t), data_.data()};
}

}  // namespace umber::vulkan
