// Shades a draw's vertices, and makes primitives of them.
#include "backends/interpreter/draw.h"

#include <algorithm>

#include "backends/interpreter/fragments.h"
#include "ir/support/format.h"

namespace umber::interpreter {
namespace {

using device::Slot;
using ir::Builtin;

/// A draw without indices is shaded this many primitives at a time, so that its size does not matter.
constexpr uint32_t kPrimitivesAtOnce = 1024;

void check_support(const device::DrawJob& job) {
    const auto refuse_if = [](bool is_lacking, const std::string& what) {
        if (!is_lacking) return;
        throw device::Error(device::Error::Kind::Unsupported,
                            format("the interpreter does not draw {}; use `--device vulkan`", what));
    };
    for (const device::Shader& shader : job.stages) {
        const ir::Stage stage = shader.entry->stage;
        refuse_if(stage != ir::Stage::Vertex && stage != ir::Stage::Fragment, "with " + ir::describe(stage));
        refuse_if(shader.entry->signature.writes(Builtin::PrimitiveShadingRate), "at a shading rate");
    }
    const DrawState& state = job.state;
    refuse_if(state.shading_rate != DrawState().shading_rate, "at a shading rate");
    refuse_if(state.is_wireframe, "wireframes");
    refuse_if(device::Primitives{state.topology, 0}.corners() == 0, "patches, or primitives with adjacency");
    require_within(state.width, kMaxTargetExtent, "columns of the target");
    require_within(state.height, kMaxTargetExtent, "rows of the target");
    require_within(state.samples, kMaxSamples, "samples in each pixel");
}

class Drawing {
public:
    Drawing(const device::DrawJob& job, device::Resources& resources, const Options& options, Report& vertex_report,
            Report& fragment_report)
        : job_(job),
          state_(job.state),
          entry_(*job.stages.front().entry),
          viewports_(state_.viewports_or_whole()),
          lane_count_(options.subgroup_size),
          vertex_(job.stages.front(), resources, options, vertex_report),
          attributes_(vertex_, entry_, ir::AddressSpace::Input),
          outputs_(vertex_, entry_, ir::AddressSpace::Output),
          targets_(job) {
        if (job.stage(ir::Stage::Fragment) == nullptr) return;
        for (const Slot& input : fragments_.emplace(job, resources, options, fragment_report, targets_).input_slots()) {
            const auto source = std::ranges::find(outputs_.slots(), input.location, &Slot::location);
            if (source == outputs_.slots().end() || source->lanes != input.lanes) {
                throw device::Error(device::Error::Kind::BadJob,
                                    format("the stages disagree about location {}", input.location));
            }
            sources_.push_back(*source);
        }
    }

    Frame draw() {
        for (view_ = 0; view_ < std::max(state_.views, 1U); ++view_) {
            for (range_ = 0; range_ < job_.ranges.size(); ++range_) draw_range();
        }
        return targets_.take_frame();
    }

private:
    bool has_ended() const { return vertex_.is_exhausted() || (fragments_ && fragments_->is_exhausted()); }
    const DrawRange& range() const { return job_.ranges[range_]; }
    device::Primitives primitives() const { return {state_.topology, range().count}; }

    void draw_range() {
        const uint32_t count = primitives().count(), most = job_.indices.empty() ? kPrimitivesAtOnce : count;
        for (uint32_t i = 0; count != 0 && i < range().instances && !has_ended(); ++i) {
            instance_ = range().first_instance + i;
            for (uint32_t first = 0; first < count && !has_ended(); first += std::min(most, count - first)) {
                draw_primitives(first, std::min(most, count - first));
            }
        }
    }

    uint32_t vertex_index(uint32_t primitive, uint32_t corner) const {
        const uint32_t position = range().first + primitives().vertex(primitive, corner);
        return job_.indices.empty() ? position : job_.indices[position] + range().base_vertex;
    }

    void draw_primitives(uint32_t first, uint32_t count) {
        const uint32_t corners = primitives().corners();
        std::vector<uint32_t> distinct;
        for (uint32_t i = 0; i < count; ++i) {
            for (uint32_t corner = 0; corner < corners; ++corner) distinct.push_back(vertex_index(first + i, corner));
        }
        std::sort(distinct.begin(), distinct.end());
        distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());

        std::vector<ShadedVertex> shaded;
        while (shaded.size() < distinct.size() && !has_ended()) {
            const List<uint32_t> rest = List<uint32_t>(distinct).subspan(shaded.size());
            shade_vertices(rest.first(std::min<size_t>(rest.size(), lane_count_)), shaded);
        }
        for (uint32_t i = 0; i < count && !has_ended(); ++i) {
            Primitive primitive{.index = first + i, .view = view_};
            for (uint32_t corner = 0; corner < 3; ++corner) {
                const uint32_t index = vertex_index(first + i, std::min(corner, corners - 1));
                primitive.corners[corner] =
                    shaded.data() + (std::ranges::lower_bound(distinct, index) - distinct.begin());
            }
            primitive.layer = state_.views != 0 ? view_ : primitive.corners[0]->layer;
            if (is_visible(primitive)) draw_primitive(primitive);
        }
        if (fragments_) fragments_->flush();
    }

    void shade_vertices(List<uint32_t> indices, std::vector<ShadedVertex>& shaded) {
        for (uint32_t lane = 0; lane < indices.size(); ++lane) fetch_vertex(indices[lane], lane);
        const LaneMask finished = vertex_.run(lowest_lanes(size32(indices)));
        for (uint32_t lane = 0; lane < indices.size(); ++lane) {
            shaded.push_back(read_vertex(lane));
            shaded.back().has_faulted = !has_lane(finished, lane);
        }
    }

    void fetch_vertex(uint32_t index, uint32_t lane) {
        vertex_.identify(lane, index, instance_);
        attributes_.set(Builtin::VertexIndex, lane, index);
        attributes_.set(Builtin::InstanceIndex, lane, instance_);
        attributes_.set(Builtin::BaseVertex, lane, job_.indices.empty() ? range().first : range().base_vertex);
        attributes_.set(Builtin::BaseInstance, lane, range().first_instance);
        attributes_.set(Builtin::DrawIndex, lane, range_);
        attributes_.set(Builtin::ViewIndex, lane, view_);
        for (const Slot& slot : attributes_.slots()) {
            const uint64_t stride = entry_.types[entry_.inputs[slot.varying].type].size;
            const uint8_t* at = &job_.attributes[slot.varying][index * stride + slot.offset];
            for (uint32_t c = 0; c < slot.lanes; ++c, at += slot.channel_bytes) {
                attributes_.scalar(slot, c, lane) = load_bits(at, slot.channel_bytes);
            }
        }
    }

    ShadedVertex read_vertex(uint32_t lane) const {
        const auto floats = [&](Builtin builtin) {
            std::vector<double> values(outputs_.size(builtin));
            for (uint32_t i = 0; i < values.size(); ++i) values[i] = outputs_.floating(builtin, lane, i).value_or(0);
            return values;
        };
        ShadedVertex vertex{.point_size = outputs_.floating(Builtin::PointSize, lane).value_or(1),
                            .layer = outputs_.integer(Builtin::Layer, lane).value_or(0),
                            .viewport = outputs_.integer(Builtin::ViewportIndex, lane).value_or(0),
                            .clip_distances = floats(Builtin::ClipDistance),
                            .cull_distances = floats(Builtin::CullDistance)};
        for (uint32_t c = 0; c < 4; ++c) vertex.position[c] = outputs_.floating(Builtin::Position, lane, c).value_or(0);
        for (const Slot& slot : sources_) {
            for (uint32_t c = 0; c < slot.lanes; ++c) vertex.varyings.push_back(outputs_.scalar(slot, c, lane));
        }
        return vertex;
    }

    /// Vulkan leaves a layer or a viewport that does not exist undefined. Here it gets nothing.
    bool is_visible(const Primitive& primitive) const {
        const auto& corners = primitive.corners;
        if (std::ranges::any_of(corners, &ShadedVertex::has_faulted)) return false;
        for (size_t i = 0; i < corners[0]->cull_distances.size(); ++i) {
            const auto is_outside = [&](const ShadedVertex* corner) { return corner->cull_distances[i] < 0; };
            if (std::ranges::all_of(corners, is_outside)) return false;
        }
        return primitive.layer < state_.target_layers() && corners[0]->viewport < viewports_.size();
    }

    void draw_primitive(const Primitive& primitive) {
        const auto [a, b, c] = primitive.corners;
        const Shape shape{
            primitives().corners(), {a->position, b->position, c->position}, a->point_size, viewports_[a->viewport]};
        rasterize(shape, state_, [&](const Surface& surface, const Quad& quad) {
            std::array<Fragment, 4> pixels;
            for (uint32_t i = 0; i < 4; ++i) {
                Fragment& fragment = pixels[i] = {primitive, surface, quad.x + i % 2, quad.y + i / 2, quad.coverage[i]};
                apply_clip_distances(fragment);
                fragment.passing = fragment.coverage;
                if (!fragments_) test_depths(fragment, state_, targets_);
            }
            if (fragments_) fragments_->add(pixels);
            return !has_ended();
        });
    }

    /// Dropping the samples at which a distance is negative leaves what cutting the primitive would.
    void apply_clip_distances(Fragment& fragment) const {
        for (size_t i = 0; i < fragment.primitive.corners[0]->clip_distances.size(); ++i) {
            for (const uint32_t sample : LanesOf{fragment.coverage}) {
                const auto [x, y] = sample_position(state_.samples, sample);
                const Weights weights = fragment.surface.at({fragment.x + x, fragment.y + y}).perspective;
                if (fragment.primitive.distance(&ShadedVertex::clip_distances, i, weights) >= 0) continue;
                fragment.coverage &= ~(1U << sample);
            }
        }
    }

    const device::DrawJob& job_;
    const DrawState& state_;
    const reflect::EntryPoint& entry_;
    std::vector<Viewport> viewports_;
    uint32_t lane_count_;
    Stage vertex_;
    StagePorts attributes_;
    StagePorts outputs_;
    DrawTargets targets_;
    std::optional<FragmentShading> fragments_;
    std::vector<Slot> sources_;  ///< The vertex output that each fragment input reads.
    // What is being drawn.
    uint32_t view_ = 0;
    uint32_t range_ = 0;
    uint32_t instance_ = 0;
};

}  // namespace

Frame draw(const device::DrawJob& job, device::Resources& resources, const Options& options, Report& vertex_report,
           Report& fragment_report) {
    device::check_draw(job);
    check_support(job);
    for (const device::Binding& binding : resources.bindings) {
        if (binding.resource.kind == reflect::ResourceKind::InputAttachment)
            device::check_input_attachment(binding, job.state);
    }
    return Drawing(job, resources, options, vertex_report, fragment_report).draw();
}

}  // namespace umber::interpreter
