#include "tools/lib/runner/parameters.h"

#include <algorithm>

#include "backends/device/formats.h"
#include "backends/device/trace_job.h"
#include "backends/device/values.h"
#include "ir/images.h"
#include "ir/scalar_bits.h"
#include "tools/lib/runner/defaults.h"
#include "tools/lib/runner/descriptor_arrays.h"
#include "tools/lib/runner/mistakes.h"
#include "tools/lib/runner/report_buffer.h"

namespace umber::runner {
namespace {

using ir::ImageFormat;
using reflect::Resource;
using reflect::ResourceKind;

template <class T>
void add_once(std::vector<T>& items, const T& item) {
    if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

bool is_scene(const Resource& resource) { return resource.kind == ResourceKind::AccelerationStructure; }

bool has_sampler(const Resource& resource) {
    return resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::CombinedTexture;
}

/// The format in which a parameter takes an image that comes as `given`.
ImageFormat format_for(const Resource& resource, ir::TypeKind texel, ImageFormat given) {
    if (resource.image.format != ImageFormat::Unknown) return resource.image.format;
    if (resource.image.is_depth) return ImageFormat::R32f;
    const FormatInfo& info = format_info(given);
    if (texel == ir::TypeKind::Unsigned) return info.channel == Channel::Unsigned ? given : ImageFormat::Rgba32ui;
    if (texel == ir::TypeKind::Signed) return info.channel == Channel::Signed ? given : ImageFormat::Rgba32i;
    return info.is_integer() ? ImageFormat::Rgba32f : given;
}

void check_depths(const std::string& name, const Bytes& texels) {
    for (size_t at = 0; at < texels.size(); at += 4) {
        const double depth = ir::float_value(load_bits(&texels[at], 4), 32);
        if (!(depth >= 0 && depth <= 1)) refuse("`{}` holds the depth {}, which is not from 0 to 1", name, depth);
    }
}

/// The views of one array of descriptors are all as long as any of them is named to be.
uint32_t named_in_any_view(const Resource& array, List<const reflect::EntryPoint*> entries,
                           const Arguments& arguments) {
    uint32_t named = named_descriptors(array, arguments);
    for (const reflect::EntryPoint* entry : entries) {
        for (const Resource& view : entry->resources) {
            if ((view.is_aliased || array.is_aliased) && view.set == array.set && view.binding == array.binding &&
                view.count == array.count)
                named = std::max(named, named_descriptors(view, arguments));
        }
    }
    return named;
}

template <class Enum>
bool set_by_name(Enum& setting, std::string_view word, std::initializer_list<std::string_view> names) {
    const auto* found = std::find(names.begin(), names.end(), word);
    if (found != names.end()) setting = static_cast<Enum>(found - names.begin());
    return found != names.end();
}

void set_sampler(Sampler& sampler, std::string_view name, std::string_view value) {
    for (const std::string_view word : split_words(value)) {
        if (set_by_name(sampler.filter, word, {"nearest", "linear"}) ||
            set_by_name(sampler.addressing, word, {"repeat", "mirror", "clamp"}) ||
            set_by_name(sampler.comparison, word, {"never", "lt", "eq", "le", "gt", "ne", "ge", "always"})) {
            continue;
        }
        refuse(
            "the sampler `{}` cannot be `{}`; it takes `nearest` or `linear`, `repeat`, `mirror` or `clamp`, and "
            "`never`, `lt`, `eq`, `le`, `gt`, `ne`, `ge` or `always`",
            name, word);
    }
}

}  // namespace

Parameters::Parameters(std::vector<const reflect::EntryPoint*> entries, const Arguments& arguments,
                       const DrawState* defaults_from)
    : entries_(std::move(entries)),
      arguments_(arguments),
      defaults_from_(defaults_from),
      pointers_(entries_, arguments) {
    for (const reflect::EntryPoint* entry : entries_) declare(*entry);
    check_names();
    is_given_.resize(resources_.bindings.size());
    for (const Parameter& parameter : parameters_) give(parameter);
    for (const Parameter& parameter : parameters_) {
        if (parameter.resource->is_buffer()) fill_buffer(parameter);
        if (parameter.resource->is_image()) fill_image(parameter);
        if (is_scene(*parameter.resource) && !is_given_[parameter.binding]) {
            refuse_missing(format("the acceleration structure `{}`", parameter.name));
        }
    }
    for (const std::string& setting : arguments.settings) apply(setting);
    for (const Parameter& parameter : parameters_) {
        if (parameter.resource->is_buffer()) check_slice(parameter);
    }
    const auto find_binding = [&](const std::string& name) -> std::optional<uint32_t> {
        for (const Parameter& parameter : parameters_) {
            if (parameter.name == name) return parameter.binding;
        }
        return std::nullopt;
    };
    pointers_.finish(find_binding, resources_);
}

void Parameters::declare(const reflect::EntryPoint& entry) {
    // For each resource, where its parameters start.
    std::vector<size_t> starts{parameters_.size()};
    for (const Resource& resource : entry.resources) {
        const uint32_t named = named_in_any_view(resource, entries_, arguments_);
        const uint32_t count = std::max({resource.count, named, 1U});
        const uint32_t first = binding_for(entry, resource, count);
        for (uint32_t element = 0; element < count; ++element) {
            parameters_.push_back({&entry, &resource, first + element, device::name_of(resource, element), named != 0});
        }
        starts.push_back(parameters_.size());
        if (resource.descriptors == ir::DescriptorCount::Unbounded)
            set_specialization({resource.length_id, sizeof(count), count});
    }
    for (size_t i = starts.front(); i < parameters_.size(); ++i) {
        const Resource& resource = *parameters_[i].resource;
        device::Binding& binding = resources_.bindings[parameters_[i].binding];
        add_once(binding.stages, entry.stage);
        binding.resource.is_comparison |= resource.is_comparison;
        binding.resource.is_aliased |= resource.is_aliased;
        std::vector<uint32_t>& textures = binding.resource.sampled_textures;
        if (resource.kind == ResourceKind::CombinedTexture) {
            if (!resource.sampled_textures.empty()) add_once(textures, parameters_[i].binding);
            continue;
        }
        for (const uint32_t texture : resource.sampled_textures) {
            const bool is_view = entry.resources[texture].is_aliased;
            if (!is_view && std::ranges::count(textures, parameters_[starts[texture]].binding) != 0) continue;
            for (size_t at = starts[texture]; at < starts[texture + 1]; ++at) {
                if (!is_view || arguments_.images.contains(parameters_[at].name))
                    textures.push_back(parameters_[at].binding);
            }
        }
    }
}

void Parameters::set_specialization(const reflect::Specialization& value) {
    std::erase_if(resources_.specializations, [&](const auto& earlier) { return earlier.id == value.id; });
    resources_.specializations.push_back(value);
}

uint32_t Parameters::binding_for(const reflect::EntryPoint& entry, const Resource& resource, uint32_t count) {
    const bool is_push = resource.kind == ResourceKind::PushConstants;
    for (const Parameter& known : parameters_) {
        const Resource& other = *known.resource;
        if (is_push != (other.kind == ResourceKind::PushConstants)) continue;
        if (!is_push && (other.set != resource.set || other.binding != resource.binding)) continue;
        const bool is_same_type = known.entry->types[other.type].name == entry.types[resource.type].name;
        if (is_push && !is_same_type) {
            refuse("the push constants `{}` and `{}` would overlap; give both stages the same `Push` type", other.name,
                   resource.name);
        }
        const auto shared = std::ranges::count(parameters_, &other, &Parameter::resource);
        const bool is_same_image = other.image == resource.image && (!resource.is_image() || is_same_type);
        if (other.kind != resource.kind || shared != count ||
            !(is_same_image || other.is_aliased || resource.is_aliased)) {
            refuse("`{}` and `{}` are different kinds of resource at set {}, binding {}", other.name, resource.name,
                   resource.set, resource.binding);
        }
        return known.binding;
    }
    for (uint32_t element = 0; element < count; ++element) {
        resources_.bindings.push_back({.resource = resource, .element = element});
        resources_.bindings.back().resource.sampled_textures.clear();
    }
    return size32(resources_.bindings) - count;
}

template <class Accepts>
void Parameters::require_name(const std::string& name, std::string_view kind, Accepts accepts) const {
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters_) {
        if (!accepts(*parameter.resource)) continue;
        if (parameter.name == name) return;
        add_once(names, device::listed_name(*parameter.resource));
    }
    refuse("there is no {} `{}`; the program has {}", kind, name, list_names(names));
}

void Parameters::check_names() const {
    for (const auto& buffer : arguments_.buffers) {
        if (!pointers_.is_allocation(buffer.first))
            require_name(buffer.first, "buffer", std::mem_fn(&Resource::is_buffer));
    }
    for (const auto& image : arguments_.images) require_name(image.first, "image", std::mem_fn(&Resource::is_image));
    for (const auto& sampler : arguments_.samplers) require_name(sampler.first, "sampler", has_sampler);
    for (const auto& scene : arguments_.scenes) require_name(scene.first, "acceleration structure", is_scene);
}

void Parameters::give(const Parameter& parameter) {
    device::Binding& binding = resources_.bindings[parameter.binding];
    if (const auto found = arguments_.samplers.find(parameter.name); found != arguments_.samplers.end()) {
        binding.sampler = found->second;
    }
    if (const auto found = arguments_.buffers.find(parameter.name); found != arguments_.buffers.end()) {
        binding.bytes = found->second;
        is_given_[parameter.binding] = true;
    }
    if (const auto found = arguments_.scenes.find(parameter.name); found != arguments_.scenes.end()) {
        device::check_scene(found->second, parameter.name);
        binding.scene = &found->second;
        is_given_[parameter.binding] = true;
    }
    if (const auto found = arguments_.images.find(parameter.name); found != arguments_.images.end()) {
        // The view by which an element is named says what it is.
        if (binding.resource.is_aliased) {
            if (is_given_[parameter.binding] && binding.resource.name != parameter.resource->name)
                refuse("`{}` and `{}` are one descriptor", device::name_of(binding), parameter.name);
            binding.resource.name = parameter.resource->name;
            binding.resource.image = parameter.resource->image;
            binding.resource.is_comparison = parameter.resource->is_comparison;
        }
        binding.image = found->second;
        is_given_[parameter.binding] = true;
    }
}

void Parameters::fill_buffer(const Parameter& parameter) {
    const Resource& resource = *parameter.resource;
    const List<reflect::Type> types = parameter.entry->types;
    const reflect::Type& type = types[resource.type];
    Bytes& bytes = resources_.bindings[parameter.binding].bytes;
    if (!is_given_[parameter.binding]) {
        if (type.size > kMaxImpliedBytes) refuse("`{}` needs more than {} bytes", parameter.name, kMaxImpliedBytes);
        bytes.resize(resource.name == ir::report::kBufferName ? kReportBufferBytes : std::max(bytes.size(), type.size));
        if (defaults_from_ == nullptr || device::is_array(resource)) return;
        for (const std::string& setting :
             default_settings(*parameter.entry, resource, defaults_from_->width, defaults_from_->height)) {
            apply_setting({types, resource.type, bytes}, setting, parameter.name.size());
        }
        return;
    }
    if (const uint64_t needed = bytes_needed(types, resource.type); bytes.size() < needed) {
        refuse("`{}: {}` needs {} bytes, but was given {}", parameter.name, type.name, needed, bytes.size());
    }
    if (resource.kind == ResourceKind::StorageBuffer) return;
    uint64_t size = 0;
    for (const Parameter& other : parameters_) {
        if (other.binding == parameter.binding) size = std::max(size, other.entry->types[other.resource->type].size);
    }
    bytes.resize(size);
}

void Parameters::fill_image(const Parameter& parameter) {
    const Resource& resource = *parameter.resource;
    device::Binding& binding = resources_.bindings[parameter.binding];
    if (binding.resource.is_aliased && binding.resource.name != resource.name) return;
    Image& image = binding.image;
    if (!is_given_[parameter.binding] && parameter.may_be_gap) {
        image = blank_image(resource.image);
    } else if (!is_given_[parameter.binding]) {
        if (defaults_from_ == nullptr || !ir::has_levels(resource.image)) {
            refuse_missing(format("the image `{}`", parameter.name));
        }
        image = default_texture(resource.image);
    }
    if (image.format == ImageFormat::Unknown) refuse("the image `{}` has no format", parameter.name);
    if (!image.texels.empty() && image.texels.size() != byte_size(image)) {
        refuse("the size and format of `{}` need {} bytes, but it was given {}", parameter.name, byte_size(image),
               image.texels.size());
    }
    const ImageFormat wanted = format_for(resource, parameter.entry->types[resource.type].kind, image.format);
    if (wanted != image.format) image = convert(image, wanted);
    if (resource.image.is_depth) check_depths(parameter.name, image.texels);
}

void Parameters::apply(const std::string& setting) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) refuse("expected `NAME=VALUE`, found `{}`", setting);
    const std::string_view path = std::string_view(setting).substr(0, equals);

    bool is_applied = false;
    std::vector<std::string> names;
    for (const auto& [entry, resource, index, name, may_be_gap] : parameters_) {
        device::Binding& binding = resources_.bindings[index];
        if (resource->is_buffer() && leads_into(path, name)) {
            apply_setting({entry->types, resource->type, binding.bytes, !is_given_[index], &pointers_.targets_in(name)},
                          setting, name.size());
            is_applied = true;
        } else if (has_sampler(*resource) && path == name) {
            set_sampler(binding.sampler, path, std::string_view(setting).substr(equals + 1));
            is_applied = true;
        }
        if (resource->is_buffer() || has_sampler(*resource)) add_once(names, device::listed_name(*resource));
    }
    if (is_applied || pointers_.apply(setting) || specialize(path, setting)) return;
    for (const reflect::EntryPoint* entry : entries_) {
        for (const reflect::SpecConstant& constant : entry->spec_constants) add_once(names, constant.name);
    }
    refuse("there is nothing to set at `{}`; the program has {}", path, list_names(names));
}

bool Parameters::specialize(std::string_view name, const std::string& setting) {
    for (const reflect::EntryPoint* entry : entries_) {
        for (const reflect::SpecConstant& constant : entry->spec_constants) {
            if (constant.name != name) continue;
            Bytes bytes(entry->types[constant.type].size);
            apply_setting({entry->types, constant.type, bytes}, setting, name.size());
            set_specialization({constant.id, size32(bytes), load_bits(bytes.data(), bytes.size())});
            return true;
        }
    }
    return false;
}

void Parameters::check_slice(const Parameter& parameter) const {
    const Resource& resource = *parameter.resource;
    const reflect::Type* slice = trailing_slice(parameter.entry->types, resource.type);
    if (slice == nullptr) return;
    const reflect::Type& type = parameter.entry->types[resource.type];
    const size_t size = resources_.bindings[parameter.binding].bytes.size();
    if (!is_given_[parameter.binding] && !parameter.may_be_gap && size == type.size) {
        refuse_missing(format("the buffer `{}: {}`", parameter.name, type.name));
    }
    if (size == 0 && slice->stride == 1) refuse("Vulkan cannot bind `{}: {}` with no bytes", parameter.name, type.name);
}

void Parameters::collect(RunResult& result) const {
    pointers_.collect(resources_, result);
    for (const auto& [entry, resource, index, name, may_be_gap] : parameters_) {
        const device::Binding& binding = resources_.bindings[index];
        if (resource->is_buffer()) result.buffers.try_emplace(name, binding.bytes);
        if (resource->image.is_storage) result.images.try_emplace(name, binding.image);
    }
}

}  // namespace umber::runner
