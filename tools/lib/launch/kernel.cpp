#include "tools/lib/launch/kernel.h"

#include <algorithm>
#include <map>

#include "backends/device/refuse.h"
#include "backends/reflect/needs.h"
#include "backends/vulkan/bindings.h"
#include "backends/vulkan/cooperative_matrices.h"

namespace umber::launcher {
namespace {

using reflect::ResourceKind;

/// Vulkan takes a module on trust. This catches the likely mistakes: a wrong file, a cut one, and another's reflection.
void check_outline(List<uint32_t> words, const std::string& symbol) {
    constexpr uint32_t kMagic = 0x07230203, kHeaderWords = 5, kEntryPoint = 15, kCompute = 5, kFunctionEnd = 56;
    if (words.size() <= kHeaderWords || words[0] != kMagic) refuse("the kernel's code is not SPIR-V");
    bool has_entry = false;
    uint32_t opcode = 0;
    for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
        const size_t count = words[at] >> 16;
        if (count == 0 || count > words.size() - at) refuse("the kernel's SPIR-V is cut short");
        opcode = words[at] & 0xffff;
        if (opcode != kEntryPoint || count < 4 || words[at + 1] != kCompute) continue;
        const std::string_view name(reinterpret_cast<const char*>(&words[at + 3]), (count - 3) * sizeof(uint32_t));
        has_entry |= name.substr(0, name.find('\0')) == symbol;
    }
    if (opcode != kFunctionEnd) refuse("the kernel's SPIR-V is cut short");
    if (!has_entry) refuse("the SPIR-V has no kernel `{}`, so the reflection is another module's", symbol);
}

bool can_bind(const reflect::Resource& resource) {
    const bool is_plain_image = resource.kind <= ResourceKind::StorageImage && !resource.image.is_multisampled;
    return resource.is_buffer() || is_plain_image || resource.kind == ResourceKind::Sampler;
}

std::string length_name(const reflect::Resource& array) { return array.name + ".len"; }

uint64_t bits_of(const FieldValue& value, List<reflect::Type> types, uint32_t type) {
    Bytes bytes(types[type].size);
    write_field({types, type, bytes}, value, value.path.size());
    return load_bits(bytes.data(), bytes.size());
}

}  // namespace

Kernel::Kernel(std::shared_ptr<Context> owner, List<uint32_t> words, KernelDescription description,
               List<FieldValue> constants)
    : Resource(std::move(owner)), description_(std::move(description)) {
    check_outline(words, entry().symbol);
    description_.entry.needs = reflect::read_needs(words);
    const std::vector<reflect::Specialization> values = specialize(constants);
    check_device(values);
    create_layout();

    vulkan::Objects scratch(device());
    const vulkan::Specializations specializations(values);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = scratch.add_stage({.words = words, .entry = &entry()}, specializations.info()),
        .layout = layout_};
    vulkan::check(vk().CreateComputePipelines(device().handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
                  "compile the kernel");
    objects().own(pipeline_, vk().DestroyPipeline);
}

bool Kernel::has_parameters_of(const Kernel& other) const {
    using reflect::Resource;
    return this == &other ||
           (description_.signature == other.description_.signature &&
            std::ranges::equal(entry().resources, other.entry().resources, {}, &Resource::count, &Resource::count));
}

bool Kernel::uses_addresses() const { return std::ranges::count(description_.features, "bufferDeviceAddress") != 0; }

std::vector<reflect::Specialization> Kernel::specialize(List<FieldValue> constants) {
    reflect::EntryPoint& own = description_.entry;
    std::map<uint32_t, reflect::Specialization> by_id;
    for (const FieldValue& value : constants) {
        const auto array = std::ranges::find(own.resources, value.path, length_name);
        const auto constant = std::ranges::find(own.spec_constants, value.path, &reflect::SpecConstant::name);
        if (array != own.resources.end() && array->descriptors == ir::DescriptorCount::Unbounded) {
            const reflect::Type length{.kind = ir::TypeKind::Unsigned, .name = "u32", .size = 4};
            for (reflect::Resource& view : own.resources) {
                if (view.descriptors == ir::DescriptorCount::Unbounded && view.length_id == array->length_id)
                    view.count = static_cast<uint32_t>(bits_of(value, {&length, 1}, 0));
            }
            by_id[array->length_id] = {array->length_id, 4, array->count};
        } else if (constant != own.spec_constants.end()) {
            by_id[constant->id] = {constant->id, static_cast<uint32_t>(own.types[constant->type].size),
                                   bits_of(value, own.types, constant->type)};
        } else {
            refuse("there is no specialization constant `{}`; the kernel has {}", value.path,
                   list_names(names_of(own.spec_constants)));
        }
    }
    std::vector<reflect::Specialization> values;
    values.reserve(by_id.size());
    for (const auto& [id, value] : by_id) values.push_back(value);
    return values;
}

void Kernel::check_device(List<reflect::Specialization> specializations) const {
    const std::string user = format("`{}`", entry().name);
    device().require_support({.environment = description_.environment, .entry = &entry()});
    for (const std::string& feature : description_.features) device().require_feature(feature, user);

    // Reflection has no formulas, so only a size that is a constant itself can be followed.
    const VkPhysicalDeviceLimits& limits = device().limits();
    uint64_t invocations = 1;
    for (size_t axis = 0; axis < 3; ++axis) {
        uint64_t size = entry().workgroup_size[axis];
        for (const uint32_t id : description_.workgroup_size_ids[axis]) {
            const auto given = std::ranges::find(specializations, id, &reflect::Specialization::id);
            const auto constant = std::ranges::find(entry().spec_constants, id, &reflect::SpecConstant::id);
            if (given == specializations.end() || constant == entry().spec_constants.end()) continue;
            const bool is_the_size =
                description_.workgroup_size_ids[axis].size() == 1 && constant->default_bits == size;
            size = is_the_size ? given->bits : 1;
        }
        if (size == 0) refuse("these specialization constants make the workgroup size zero");
        device().require_within(size, limits.maxComputeWorkGroupSize[axis],
                                format("invocations along a workgroup's {}", "xyz"[axis]));
        const bool is_known = size > 1 || specializations.empty();
        if (axis == 0) vulkan::require_cooperative_matrices(device(), entry(), is_known ? size : 0);
        invocations *= size;
    }
    device().require_within(invocations, limits.maxComputeWorkGroupInvocations, "invocations in a workgroup");
    if (specializations.empty()) {
        device().require_within(description_.workgroup_bytes, limits.maxComputeSharedMemorySize,
                                "bytes of workgroup memory");
    }
}

void Kernel::create_layout() {
    const VkPhysicalDeviceLimits& limits = device().limits();
    std::map<std::pair<uint32_t, uint32_t>, const reflect::Resource*> places;
    VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT};
    for (const reflect::Resource& resource : entry().resources) {
        device().require_within(resource.count, limits.maxPerStageResources, format("elements of `{}`", resource.name));
        if (!resource.is_used) continue;
        if (!can_bind(resource)) {
            throw device::Error(device::Error::Kind::Unsupported,
                                format("the launcher has no resources of the kind that `{}` is", resource.name));
        }
        if (resource.count == 0) {
            refuse("the array `{}` needs a length: set the kernel's constant `{}`", resource.name,
                   length_name(resource));
        }
        if (resource.kind != ResourceKind::PushConstants) {
            places.try_emplace({resource.set, resource.binding}, &resource);
            continue;
        }
        const uint64_t size = entry().types[resource.type].size;
        device().require_within(size, limits.maxPushConstantsSize, format("bytes in `{}`", resource.name));
        push.size = static_cast<uint32_t>((size + 3) / 4 * 4);
    }

    std::vector<device::Binding> descriptors;
    for (const auto& [place, resource] : places) {
        descriptors.insert(descriptors.end(), resource->count, {*resource, {ir::Stage::Compute}});
    }
    vulkan::check_limits(device(), descriptors);

    std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(places.empty() ? 0 : places.rbegin()->first.first + 1);
    for (const auto& [place, resource] : places) {
        const VkDescriptorType type = vulkan::descriptor_type(resource->kind);
        sets[resource->set].push_back({resource->binding, type, resource->count, VK_SHADER_STAGE_COMPUTE_BIT});
        descriptor_counts_.push_back({type, resource->count});
    }
    for (const std::vector<VkDescriptorSetLayoutBinding>& set : sets)
        set_layouts_.push_back(objects().create_set_layout(set));
    layout_ = objects().create_pipeline_layout(set_layouts_, push);
}

}  // namespace umber::launcher
