#include "tools/lib/launch/arguments.h"

#include <algorithm>
#include <charconv>

#include "backends/device/refuse.h"

namespace umber::launcher {
namespace {

using reflect::ResourceKind;

/// Far more than devices allow a uniform buffer.
constexpr uint64_t kLargestValue = uint64_t{1} << 24;

bool takes_buffer(const reflect::Resource& resource) { return resource.kind < ResourceKind::PushConstants; }
bool takes_image(const reflect::Resource& resource) {
    return resource.is_image() && resource.kind <= ResourceKind::StorageImage;
}
bool takes_sampler(const reflect::Resource& resource) {
    return resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::CombinedTexture;
}
bool takes_value(const reflect::Resource& resource) {
    return resource.is_buffer() && resource.kind != ResourceKind::StorageBuffer &&
           resource.descriptors == ir::DescriptorCount::One;
}

bool shares_binding(const reflect::Resource& a, const reflect::Resource& b) {
    return a.kind == b.kind && a.set == b.set && a.binding == b.binding && a.count == b.count;
}

/// `rest` is what follows the resource's name.
std::optional<uint32_t> element_of(const reflect::Resource& resource, std::string_view rest) {
    if (resource.descriptors == ir::DescriptorCount::One) return rest.empty() ? std::optional(0U) : std::nullopt;
    uint32_t element = 0;
    if (rest.starts_with('[') && rest.ends_with(']')) {
        const auto [end, error] = std::from_chars(&rest[1], &rest.back(), element);
        if (error == std::errc() && end == &rest.back() && element < resource.count) return element;
    }
    refuse("`{0}` is an array of {1}, whose elements are called `{0}[0]` and so on", resource.name, resource.count);
}

[[noreturn]] void refuse_name(std::string_view name, std::string_view kind, const reflect::EntryPoint& entry,
                              bool (*accepts)(const reflect::Resource&)) {
    std::vector<std::string> names;
    for (const reflect::Resource& resource : entry.resources) {
        if (accepts(resource)) names.push_back(resource.name);
    }
    refuse("there is no {} `{}`; `{}` has {}", kind, name, entry.name, list_names(names));
}

}  // namespace

Arguments::Arguments(std::shared_ptr<const Kernel> kernel) : kernel_(std::move(kernel)) {
    const reflect::EntryPoint& entry = kernel_->entry();
    for (const reflect::Resource& resource : entry.resources) {
        const auto first =
            std::ranges::find_if(entry.resources, [&](auto& other) { return shares_binding(other, resource); });
        if (&*first != &resource) {
            first_descriptors_.push_back(first_descriptors_[static_cast<size_t>(first - entry.resources.begin())]);
            continue;
        }
        first_descriptors_.push_back(descriptors_.size());
        descriptors_.resize(descriptors_.size() + resource.count);
        if (resource.kind == ResourceKind::PushConstants && resource.is_used) {
            descriptors_.back().bytes.resize(entry.types[resource.type].size);
        }
    }
}

List<Descriptor> Arguments::descriptors_of(size_t resource) const {
    return List<Descriptor>(descriptors_)
        .subspan(first_descriptors_[resource], kernel_->entry().resources[resource].count);
}

Arguments::Target Arguments::find(std::string_view name, std::string_view kind,
                                  bool (*accepts)(const reflect::Resource&)) {
    const reflect::EntryPoint& entry = kernel_->entry();
    for (size_t index = 0; index < entry.resources.size(); ++index) {
        const reflect::Resource& resource = entry.resources[index];
        if (!accepts(resource) || !leads_into(name, resource.name)) continue;
        const std::optional<uint32_t> element = element_of(resource, name.substr(resource.name.size()));
        if (element) return {resource, descriptors_[first_descriptors_[index] + *element]};
    }
    refuse_name(name, kind, entry, accepts);
}

void Arguments::set_buffer(std::string_view name, std::shared_ptr<const Buffer> buffer, uint64_t offset,
                           uint64_t size) {
    const auto [resource, descriptor] = find(name, "buffer", takes_buffer);
    buffer->require_context(*kernel_->context(), "the buffer");
    size = buffer->checked_size(offset, size);
    const vulkan::Device& device = kernel_->context()->device();
    const VkPhysicalDeviceLimits& limits = device.limits();
    const bool is_uniform = resource.kind == ResourceKind::UniformBuffer;
    const uint64_t alignment =
        is_uniform ? limits.minUniformBufferOffsetAlignment : limits.minStorageBufferOffsetAlignment;
    if (offset % alignment != 0)
        refuse("the offset of `{}` must be a multiple of {} on {}", name, alignment, device.name());
    if (is_uniform) size = std::min(size, kernel_->entry().types[resource.type].size);
    device.require_within(size, is_uniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange,
                          format("bytes in `{}`", name));
    Descriptor given{std::move(buffer), offset, size};
    check_given(resource, given, 0);
    descriptor = std::move(given);
}

void Arguments::set_image(std::string_view name, std::shared_ptr<const DeviceImage> image, uint32_t level) {
    const auto [resource, descriptor] = find(name, "image", takes_image);
    image->require_context(*kernel_->context(), "the image");
    descriptor.view =
        std::make_shared<ImageView>(std::move(image), level, resource, kernel_->entry().types[resource.type].kind);
}

void Arguments::set_sampler(std::string_view name, std::shared_ptr<const DeviceSampler> sampler) {
    const auto [resource, descriptor] = find(name, "sampler", takes_sampler);
    sampler->require_context(*kernel_->context(), "the sampler");
    if (resource.is_used && sampler->compares() != resource.is_comparison) {
        refuse("`{}` takes a sampler {} a comparison", name, resource.is_comparison ? "with" : "without");
    }
    descriptor.sampler = std::move(sampler);
}

void Arguments::set_value(const FieldValue& value) {
    const reflect::EntryPoint& entry = kernel_->entry();
    const auto found = std::ranges::find_if(entry.resources, [&](const reflect::Resource& resource) {
        return takes_value(resource) && leads_into(value.path, resource.name);
    });
    if (found == entry.resources.end()) refuse_name(value.path, "push constant or uniform", entry, takes_value);
    const auto [resource, descriptor] = find(found->name, "", takes_value);
    const uint64_t size = entry.types[resource.type].size;
    const vulkan::Device& device = kernel_->context()->device();
    device.require_within(size, std::min<uint64_t>(device.limits().maxUniformBufferRange, kLargestValue),
                          format("bytes in `{}`", resource.name));
    Bytes bytes = descriptor.bytes;
    bytes.resize(size);
    write_field({entry.types, resource.type, bytes}, value, resource.name.size());
    descriptor = {.bytes = std::move(bytes)};
}

void Arguments::check_given(const reflect::Resource& resource, const Descriptor& descriptor, uint32_t element) const {
    const auto require_given = [&](bool is_given, std::string_view kind) {
        if (is_given) return;
        const bool is_array = resource.descriptors != ir::DescriptorCount::One;
        refuse("the {} `{}{}` was not given", kind, resource.name, is_array ? format("[{}]", element) : "");
    };
    require_given(!takes_image(resource) || descriptor.view, "image");
    require_given(!takes_sampler(resource) || descriptor.sampler, "sampler");
    require_given(!takes_buffer(resource) || descriptor.buffer || !descriptor.bytes.empty(), "buffer");
    if (!descriptor.buffer) return;
    const List<reflect::Type> types = kernel_->entry().types;
    if (const uint64_t needed = bytes_needed(types, resource.type); descriptor.size < needed) {
        refuse("`{}: {}` needs {} bytes, but was given {}", resource.name, types[resource.type].name, needed,
               descriptor.size);
    }
    const reflect::Type* slice = trailing_slice(types, resource.type);
    if (descriptor.size == 0 && slice != nullptr && slice->stride == 1) {
        refuse("Vulkan cannot bind `{}: {}` with no bytes", resource.name, types[resource.type].name);
    }
}

void Arguments::check_filter(const Kernel& kernel, size_t sampler) const {
    const reflect::Resource& resource = kernel.entry().resources[sampler];
    const List<Descriptor> samplers = descriptors_of(sampler);
    const auto is_linear = [](const Descriptor& given) { return given.sampler->is_linear(); };
    // Every device can filter the results of a comparison. Which element meets which is for the kernel to say.
    if (resource.is_comparison || !std::ranges::all_of(samplers, is_linear)) return;
    for (const uint32_t texture : resource.sampled_textures) {
        for (const Descriptor& given : descriptors_of(texture)) {
            if (!given.view || given.view->image().has_feature(VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
                continue;
            kernel.context()->device().lacks(
                format("linear filtering for the format of `{}`", kernel.entry().resources[texture].name));
        }
    }
}

void Arguments::check_for(const Kernel& kernel) const {
    kernel_->require_context(*kernel.context(), "the arguments' kernel");
    if (!kernel.has_parameters_of(*kernel_)) {
        refuse("the arguments are for a `{}` with other parameters than this `{}`", kernel_->entry().name,
               kernel.entry().name);
    }
    for (size_t index = 0; index < kernel.entry().resources.size(); ++index) {
        if (!kernel.entry().resources[index].is_used) continue;
        // Its types are those of the arguments' own kernel.
        const reflect::Resource& resource = kernel_->entry().resources[index];
        uint32_t element = 0;
        for (const Descriptor& descriptor : descriptors_of(index)) check_given(resource, descriptor, element++);
        if (takes_sampler(resource)) check_filter(kernel, index);
    }
}

}  // namespace umber::launcher
