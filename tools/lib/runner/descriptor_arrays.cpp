#include "tools/lib/runner/descriptor_arrays.h"

#include "ir/images.h"
#include "tools/lib/runner/mistakes.h"

namespace umber::runner {

uint32_t named_descriptors(const reflect::Resource& array, const Arguments& arguments) {
    uint64_t count = 0;
    const auto note = [&](std::string_view path) {
        if (const auto element = device::element_in(path, array)) count = std::max(count, uint64_t{*element} + 1);
    };
    for (const auto& buffer : arguments.buffers) note(buffer.first);
    for (const auto& image : arguments.images) note(image.first);
    for (const auto& sampler : arguments.samplers) note(sampler.first);
    for (const auto& scene : arguments.scenes) note(scene.first);
    const std::string sets_length = array.name + ".len=";
    for (const std::string& setting : arguments.settings) {
        note(setting);
        if (array.count != 0 || !setting.starts_with(sets_length)) continue;
        uint64_t length = 0;
        const char* end = setting.data() + setting.size();
        if (std::from_chars(setting.data() + sets_length.size(), end, length).ptr != end) {
            refuse("`{}` does not give a number of descriptors", setting);
        }
        count = std::max(count, length);
    }
    if (array.count != 0 && count > array.count) {
        refuse("`{}` has {} descriptors, so there is no `{}[{}]`", array.name, array.count, array.name, count - 1);
    }
    if (std::max<uint64_t>(count, array.count) > device::kMostDescriptors) {
        refuse("`{}` would have more than {} descriptors", array.name, device::kMostDescriptors);
    }
    return static_cast<uint32_t>(count);
}

Image blank_image(const ir::ImageShape& shape) {
    constexpr uint32_t kSamplesOfEveryDevice = 4;
    return {.layers = ir::is_cube(shape) ? ir::kCubeFaces : 1,
            .samples = shape.is_multisampled ? kSamplesOfEveryDevice : 1};
}

}  // namespace umber::runner
