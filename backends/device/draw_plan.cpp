#include "backends/device/draw_plan.h"

#include <algorithm>
#include <bit>

#include "backends/device/texel_codec.h"
#include "ir/support/format.h"

namespace umber::device {
namespace {

constexpr uint32_t kMostSamples = 32;  // The bits of a sample mask.
constexpr uint32_t kMostViews = 32;

void require(bool condition, const std::string& message) {
    if (!condition) throw Error(Error::Kind::BadJob, message);
}

void check_target_shape(const DrawState& state) {
    require(state.width != 0 && state.height != 0 && state.layers != 0, "the target has no pixels");
    require(state.float_format != ir::ImageFormat::Unknown && !format_info(state.float_format).is_integer(),
            "float outputs need a float or normalised format");
    require(std::has_single_bit(state.samples) && state.samples <= kMostSamples,
            format("a pixel cannot have {} samples, only a power of two up to {}", state.samples, kMostSamples));
    require(state.views <= kMostViews, format("a draw has {} views at most", kMostViews));
    require(state.views == 0 || state.layers == 1, "a draw has views or layers, not both");
    require(state.clear_depth >= 0 && state.clear_depth <= 1, "a depth is from 0 to 1");
    for (const auto& [x, y, width, height] : state.viewports) {
        require(width != 0 && height != 0 && uint64_t{x} + width <= state.width && uint64_t{y} + height <= state.height,
                format("the viewport {},{},{},{} does not lie within the target of {}x{}", x, y, width, height,
                       state.width, state.height));
    }
    for (const uint32_t pixels : state.shading_rate) {
        require(pixels == 1 || pixels == 2 || pixels == 4, "a shading rate is 1, 2 or 4 pixels each way");
    }
}

void check_blending(const DrawJob& job) {
    const Shader* fragment = job.stage(ir::Stage::Fragment);
    if (fragment == nullptr || std::ranges::none_of(job.state.blends, &Blend::reads_second_source)) return;
    require(
        std::ranges::any_of(fragment->entry->outputs, &reflect::Varying::is_second_source),
        format("the blending reads a second source, and `{}` returns no `#[second_source]`", fragment->entry->name));
}

/// How many vertices a geometry shader gets for each primitive, indexed by `Topology`.
constexpr uint32_t kTopologyVertices[] = {1, 2, 2, 3, 3, 3, 4, 4, 6, 6, 0};

void check_topology(const DrawJob& job) {
    const DrawState& state = job.state;
    const Shader *control = job.stage(ir::Stage::TessControl), *geometry = job.stage(ir::Stage::Geometry);
    if (control != nullptr) {
        const uint32_t size = control->entry->primitives.input_vertices;
        require(
            state.topology == Topology::Patches && state.patch_size == size,
            format("`{}` takes patches of {} vertices, and the draw has another topology", control->entry->name, size));
        return;
    }
    require(state.topology != Topology::Patches, "only tessellation shaders can draw patches");
    if (geometry == nullptr) return;
    const uint32_t taken = geometry->entry->primitives.input_vertices;
    const uint32_t given = kTopologyVertices[static_cast<size_t>(state.topology)];
    require(taken == given, format("`{}` takes primitives of {} vertices, and those of the draw's topology have {}",
                                   geometry->entry->name, taken, given));
}

void check_point_size(const DrawJob& job) {
    const reflect::EntryPoint* last = nullptr;
    for (const Shader& shader : job.stages) {
        if (ir::stages::kFeedsRasterizer.contains(shader.entry->stage)) last = shader.entry;
    }
    if (last == nullptr || last->primitives.output != ir::Primitive::Points) return;
    require(last->signature.writes(ir::Builtin::PointSize),
            format("`{}` makes points, so its vertices need a `#[point_size]`", last->name));
}

/// Gives `target` the texels of an image that an earlier draw left.
void draw_over(Image& target, const Image& earlier, const DrawState& state, std::string_view what) {
    require(state.samples == 1, format("{} has one sample in each pixel, and the draw has {}", what, state.samples));
    const auto size = [](const Image& image) { return format("{}x{}x{}", image.width, image.height, image.layers); };
    require(size(earlier) == size(target) && earlier.texels.size() == byte_size(earlier),
            format("{} is {}, and the draw is {}", what, size(earlier), size(target)));
    const TexelCodec reader(earlier.format), writer(target.format);
    target.texels.resize(byte_size(target));
    for (uint64_t i = 0; i < texel_count(target, 0); ++i)
        writer.write(target.texels, i, reader.read(earlier.texels, i));
}

Image blank(const DrawState& state, ir::ImageFormat format) {
    return {.format = format, .width = state.width, .height = state.height, .layers = state.target_layers()};
}

}  // namespace

void check_draw(const DrawJob& job) {
    check_target_shape(job.state);
    check_blending(job);
    const reflect::EntryPoint& first = *job.stages.front().entry;
    const bool is_rasterized = job.stage(ir::Stage::Geometry) == nullptr && first.stage == ir::Stage::Vertex;
    require(job.state.topology != Topology::Points || !is_rasterized || first.signature.writes(ir::Builtin::PointSize),
            format("to draw points, `{}` must return a `#[point_size]`", first.name));
    check_topology(job);
    check_point_size(job);
    require(job.state.depth_test || job.background == nullptr || !job.background->depth,
            "a draw over an earlier depth buffer needs a depth test");
    for (const Shader& shader : job.stages) {
        require(job.state.views == 0 || !shader.entry->signature.writes(ir::Builtin::Layer),
                format("`{}` returns a `#[layer]`, which a draw with views chooses by itself", shader.entry->name));
    }
}

void fit_topology(DrawJob& job) {
    DrawState& state = job.state;
    if (const Shader* control = job.stage(ir::Stage::TessControl)) {
        if (state.topology == Topology::Triangles) state.topology = Topology::Patches;
        state.patch_size = control->entry->primitives.input_vertices;
    } else if (const Shader* geometry = job.stage(ir::Stage::Geometry);
               geometry && state.topology == Topology::Triangles) {
        const auto* list = std::ranges::find(kTopologyVertices, geometry->entry->primitives.input_vertices);
        state.topology = static_cast<Topology>(list - kTopologyVertices);
    }
}

std::vector<ColorTarget> color_targets(const DrawJob& job, const LocationLimit& limit) {
    const DrawState& state = job.state;
    std::vector<ColorTarget> targets;
    if (const Shader* fragment = job.stage(ir::Stage::Fragment)) {
        for (const Slot& slot : slots_of(*fragment->entry, fragment->entry->outputs, limit)) {
            if (fragment->entry->outputs[slot.varying].is_second_source) continue;
            ColorTarget target{.slot = slot};
            if (slot.channel == Channel::Float) {
                target.image = blank(state, state.float_format);
                target.clear_color = state.clear_color;
                if (!state.blends.empty())
                    target.blend = state.blends[std::min(targets.size(), state.blends.size() - 1)];
            } else {
                target.image = blank(
                    state, slot.channel == Channel::Signed ? ir::ImageFormat::Rgba32i : ir::ImageFormat::Rgba32ui);
            }
            targets.push_back(std::move(target));
        }
    }
    if (job.background == nullptr) return targets;
    const std::vector<Image>& earlier = job.background->targets;
    require(earlier.size() <= targets.size(),
            format("there are more pictures to draw over than the fragment shader has targets ({})", targets.size()));
    for (size_t i = 0; i < earlier.size(); ++i) draw_over(targets[i].image, earlier[i], state, "the earlier picture");
    return targets;
}

std::optional<Image> depth_target(const DrawJob& job) {
    if (!job.state.depth_test) return std::nullopt;
    Image depth = blank(job.state, ir::ImageFormat::R32f);
    if (job.background == nullptr || !job.background->depth) return depth;
    draw_over(depth, *job.background->depth, job.state, "the earlier depth buffer");
    const TexelCodec codec(depth.format);
    for (uint64_t i = 0; i < texel_count(depth, 0); ++i) {
        const double value = codec.read(depth.texels, i)[0];
        if (value >= 0 && value <= 1) continue;
        throw Error(Error::Kind::BadJob, format("the earlier depth buffer holds {}, which is not from 0 to 1", value));
    }
    return depth;
}

Image filled(Image image, const std::array<float, 4>& value) {
    if (!image.texels.empty()) return image;
    image.texels.resize(byte_size(image));
    const TexelCodec codec(image.format);
    const Texel texel{value[0], value[1], value[2], value[3]};
    for (uint64_t index = texel_count(image, 0); index-- > 0;) codec.write(image.texels, index, texel);
    return image;
}

uint32_t Primitives::corners() const {
    if (topology == Topology::Points) return 1;
    if (topology <= Topology::LineStrip) return 2;
    return topology <= Topology::TriangleFan ? 3 : 0;
}

uint32_t Primitives::count() const {
    if (corners() == 0 || vertex_count < corners()) return 0;
    const bool is_list = topology == Topology::Lines || topology == Topology::Triangles;
    return is_list ? vertex_count / corners() : vertex_count - corners() + 1;
}

uint32_t Primitives::vertex(uint32_t primitive, uint32_t corner) const {
    switch (topology) {
        case Topology::LineStrip: return primitive + corner;
        // Every other triangle is turned over, so that all face the same way.
        case Topology::TriangleStrip: return primitive + (corner == 0 || primitive % 2 == 0 ? corner : 3 - corner);
        case Topology::TriangleFan: return corner == 2 ? 0 : primitive + corner + 1;
        default: return primitive * corners() + corner;
    }
}

}  // namespace umber::device
