#pragma once

#include "backends/vulkan/batch.h"

namespace umber::vulkan {

/// Drivers keep an array as long as the highest binding number.
inline constexpr uint32_t kMaxBindingNumber = 65535;

/// Uploads the resources, binds them, and has the batch read the writable ones back.
VkPipelineLayout bind_resources(Batch& batch, VkPipelineBindPoint point, Resources& resources);

VkDescriptorType descriptor_type(reflect::ResourceKind kind);
/// Throws unless the device can bind so many descriptors, of such sizes, at such numbers.
void check_limits(const Device& device, List<Binding> bindings);

/// Specialization constants as a pipeline takes them.
class Specializations {
public:
    explicit Specializations(List<reflect::Specialization> values);
    Specializations(const Specializations&) = delete;
    Specializations& operator=(const Specializations&) = delete;

    const VkSpecializationInfo& info() const { return info_; }

private:
    std::vector<VkSpecializationMapEntry> entries_;
    std::vector<uint64_t> data_;
    VkSpecializationInfo info_{};
};

}  // namespace umber::vulkan
