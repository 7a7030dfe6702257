// The elements of arrays of descriptors, and their names.
#pragma once

#include <charconv>

#include "backends/device/device.h"

namespace umber::device {

/// More than any job is likely to bind one by one.
inline constexpr uint32_t kMostDescriptors = 1U << 16;

inline bool is_array(const reflect::Resource& resource) { return resource.descriptors != ir::DescriptorCount::One; }

/// Such as `albedo` or `textures[2]`.
inline std::string name_of(const reflect::Resource& resource, uint32_t element) {
    return is_array(resource) ? resource.name + '[' + std::to_string(element) + ']' : resource.name;
}
inline std::string name_of(const Binding& binding) { return name_of(binding.resource, binding.element); }
/// For a list of what there is.
inline std::string listed_name(const reflect::Resource& resource) {
    return resource.name + (is_array(resource) ? "[N]" : "");
}

/// The element of an array that `path` names or leads into, as `lights[2].color` does.
inline std::optional<uint32_t> element_in(std::string_view path, const reflect::Resource& array) {
    if (!is_array(array) || !path.starts_with(array.name + '[')) return std::nullopt;
    uint32_t element = 0;
    std::from_chars(path.data() + array.name.size() + 1, path.data() + path.size(), element);
    return path.starts_with(name_of(array, element)) ? std::optional(element) : std::nullopt;
}

}  // namespace umber::device
