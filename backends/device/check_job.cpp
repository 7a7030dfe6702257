#include "backends/device/check_job.h"

#include <algorithm>
#include <bit>

#include "backends/device/descriptors.h"
#include "ir/images.h"
#include "ir/support/format.h"

namespace umber::device {
namespace {

using ir::ImageDimension;
using ir::TypeKind;

/// Why `image` cannot have `shape`, or nothing.
std::string_view misfit(const Image& image, const ir::ImageShape& shape) {
    const bool is_cube = shape.dimension == ImageDimension::Cube;
    const uint32_t faces = is_cube ? 6 : 1;
    if (std::min({image.width, image.height, image.depth, image.layers, image.levels, image.samples}) == 0)
        return "it is empty";
    if (shape.dimension == ImageDimension::D1 && image.height != 1) return "a 1D image has a height of 1";
    if (shape.dimension == ImageDimension::Buffer && image.height != 1) return "a texel buffer has a height of 1";
    if (shape.dimension != ImageDimension::D3 && image.depth != 1) return "only a 3D image has a depth";
    if (is_cube && (image.width != image.height || image.layers % 6 != 0)) return "a cube has six square faces";
    if (!shape.is_array && image.layers != faces) return "only an array has layers";
    if (shape.is_multisampled && (image.samples < 2 || !std::has_single_bit(image.samples))) {
        return "a multisampled image has 2, 4, 8 or more samples";
    }
    if ((shape.is_multisampled || shape.dimension > ImageDimension::Cube) && image.levels != 1)
        return "it can have only one level";
    if (image.first_resident_level != 0 && !(ir::has_levels(shape) && image.first_resident_level < image.levels)) {
        return "only a texture can lack memory for its first levels, and never for its last";
    }
    if (!shape.is_multisampled && image.samples != 1) return "only a multisampled image has several samples";
    if (image.levels > static_cast<uint32_t>(std::bit_width(std::max({image.width, image.height, image.depth})))) {
        return "it has more levels than its size allows";
    }
    return "";
}

}  // namespace

void check_image(const Image& image, const ir::ImageShape& shape, std::string_view what) {
    if (const std::string_view reason = misfit(image, shape); !reason.empty()) {
        throw Error(Error::Kind::BadJob, format("{} cannot be {}x{}x{}: {}", what, image.width, image.height,
                                                std::max(image.depth, image.layers), reason));
    }
}

void check_input_attachment(const Binding& binding, const DrawState& state) {
    const Image& image = binding.image;
    if (image.width < state.width || image.height < state.height) {
        throw Error(Error::Kind::BadJob,
                    format("the input attachment `{}` is {}x{}, which is smaller than the target's {}x{}",
                           name_of(binding), image.width, image.height, state.width, state.height));
    }
    if (state.layers > 1 || state.views > 1) {
        throw Error(Error::Kind::BadJob,
                    format("the input attachment `{}` has one layer, but the target has several", name_of(binding)));
    }
}

std::vector<Slot> slots_of(const reflect::EntryPoint& entry, List<reflect::Varying> varyings,
                           const LocationLimit& limit) {
    std::vector<Slot> slots;
    for (size_t i = 0; i < varyings.size(); ++i) {
        const reflect::Type& whole = entry.types[varyings[i].type];
        const reflect::Type* part = &whole;
        while (part->kind == TypeKind::Array || part->kind == TypeKind::Matrix) part = &entry.types[part->element];
        const reflect::Type& scalar = part->kind == TypeKind::Vector ? entry.types[part->element] : *part;
        Slot slot{.varying = i,
                  .location = varyings[i].location,
                  .channel = scalar.kind == TypeKind::Float    ? Channel::Float
                             : scalar.kind == TypeKind::Signed ? Channel::Signed
                                                               : Channel::Unsigned,
                  .channel_bytes = static_cast<uint32_t>(scalar.size),
                  .lanes = std::max(part->count, 1U)};
        for (; slot.offset < whole.size; slot.offset += slot.channel_bytes * slot.lanes) {
            limit(std::max(slot.end_location(), slot.location), varyings[i].name);
            slots.push_back(slot);
            slot.location = slot.end_location();
        }
    }
    return slots;
}

}  // namespace umber::device
