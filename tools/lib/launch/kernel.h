#pragma once

#include "tools/lib/launch/read_reflection.h"
#include "tools/lib/launch/resources.h"
#include "tools/lib/write_field.h"

namespace umber::launcher {

/// A compute pipeline. Its layout has the resources that the code uses.
class Kernel : public Resource {
public:
    Kernel(std::shared_ptr<Context> context, List<uint32_t> words, KernelDescription description,
           List<FieldValue> constants);

    /// Descriptor arrays all have their length here.
    const reflect::EntryPoint& entry() const { return description_.entry; }
    /// Whether arguments for the one suit the other.
    bool has_parameters_of(const Kernel& other) const;
    /// Whether it may reach any buffer, through a `Ptr`.
    bool uses_addresses() const;

    VkPipeline pipeline() const { return pipeline_; }
    VkPipelineLayout layout() const { return layout_; }
    List<VkDescriptorSetLayout> set_layouts() const { return set_layouts_; }
    /// What one dispatch takes from a pool.
    List<VkDescriptorPoolSize> descriptor_counts() const { return descriptor_counts_; }

private:
    std::vector<reflect::Specialization> specialize(List<FieldValue> constants);
    void check_device(List<reflect::Specialization> specializations) const;
    void create_layout();

    KernelDescription description_;
    std::vector<VkDescriptorSetLayout> set_layouts_;
    std::vector<VkDescriptorPoolSize> descriptor_counts_;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace umber::launcher
