#include "tools/lib/runner/resource_arguments.h"

#include <utility>

#include "backends/device/descriptors.h"
#include "ir/images.h"
#include "tools/lib/runner.h"

namespace umber::runner {

bool is_argument_name(std::string_view name, const reflect::Resource& resource) {
    return device::name_of(resource, device::element_in(name, resource).value_or(0)) == name;
}

std::string argument_pattern(const reflect::Resource& resource) { return device::listed_name(resource); }

Image with_levels_for(const reflect::Resource& resource, Image image) {
    if (!ir::has_levels(resource.image)) return image;
    return with_mip_levels(std::move(image));
}

}  // namespace umber::runner
