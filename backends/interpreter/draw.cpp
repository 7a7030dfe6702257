#include "backends/interpreter/draw.h"

#include <algorithm>
#include <numeric>

#include "backends/device/draw_plan.h"
#include "backends/device/texel_codec.h"
#include "backends/interpreter/stage.h"
#include "backends/interpreter/triangle.h"
#include "ir/support/format.h"

namespace umber::interpreter {
namespace {

using device::Slot;
using ir::AddressSpace;
using ir::Builtin;

// No fewer than desktop GPUs offer.
constexpr uint32_t kMaxLocations = 64;
constexpr uint32_t kMaxTargets = 8;
/// A draw without indices is shaded this many vertices at a time, so that its size does not matter.
constexpr uint32_t kVerticesAtOnce = 3 * 1024;

void require_within(uint64_t count, uint32_t limit, std::string_view what) {
    if (count <= limit) return;
    throw device::Error(device::Error::Kind::Unsupported,
                        format("the draw needs {} {}, and the CPU allows {}", count, what, limit));
}

/// A stage's inputs or its outputs.
class Interface {
public:
    Interface(Stage& stage, const reflect::EntryPoint& entry, AddressSpace space, uint32_t limit = kMaxLocations)
        : stage_(stage) {
        const bool is_input = space == AddressSpace::Input;
        slots_ = device::slots_of(entry, is_input ? entry.inputs : entry.outputs,
                                  [&](uint64_t locations, const std::string& name) {
                                      require_within(locations, limit, format("locations up to `{}`", name));
                                  });
        for (const ir::GlobalId id : stage.entry().interface) {
            const ir::Global& global = stage.module().globals[id];
            if (global.space == space) (global.builtin == Builtin::None ? varyings_ : builtins_).push_back(id);
        }
    }

    const std::vector<Slot>& slots() const { return slots_; }
    const ir::Global& global(const Slot& slot) const { return stage_.module().globals[varyings_[slot.varying]]; }
    uint64_t& scalar(const Slot& slot, uint32_t channel, uint32_t lane) const {
        return stage_.scalar(varyings_[slot.varying], slot.offset / slot.channel_bytes + channel, lane);
    }

    /// Does nothing if the shader does not declare the builtin.
    void set(Builtin builtin, uint32_t index, uint32_t lane, uint64_t bits) const {
        for (const ir::GlobalId id : builtins_) {
            if (stage_.module().globals[id].builtin == builtin) stage_.scalar(id, index, lane) = bits;
        }
    }

    std::optional<double> get(Builtin builtin, uint32_t index, uint32_t lane) const {
        for (const ir::GlobalId id : builtins_) {
            if (stage_.module().globals[id].builtin != builtin) continue;
            return ir::float_value(stage_.scalar(id, index, lane), 32);
        }
        return std::nullopt;
    }

private:
    Stage& stage_;
    std::vector<Slot> slots_;
    std::vector<ir::GlobalId> varyings_;  ///< In the order of the reflected ones.
    std::vector<ir::GlobalId> builtins_;
};

/// The colour targets and the depth buffer.
class Targets {
public:
    Targets(const device::DrawJob& job, const Interface& outputs) : outputs_(outputs), width_(job.state.width) {
        const auto [r, g, b, a] = job.state.clear_color;
        clear_color_ = {r, g, b, a};
        for (const Slot& slot : outputs.slots()) {
            const ir::ImageFormat format = slot.channel == Channel::Float    ? job.state.float_format
                                           : slot.channel == Channel::Signed ? ir::ImageFormat::Rgba32i
                                                                             : ir::ImageFormat::Rgba32ui;
            frame_.targets.push_back(cleared(job, format, background(slot)));
        }
        if (job.state.depth_test) frame_.depth = cleared(job, ir::ImageFormat::R32f, {1});
    }

    /// Writes what `lane` made of `pixel`, if that passes the depth test.
    void write(const Pixel& pixel, uint32_t lane) {
        const uint64_t index = uint64_t{pixel.y} * width_ + pixel.x;
        if (frame_.depth) {
            const TexelCodec codec(frame_.depth->format);
            const double shaded = outputs_.get(Builtin::FragDepth, 0, lane).value_or(pixel.depth);
            const auto depth = static_cast<float>(std::clamp(shaded, 0.0, 1.0));
            if (!(depth < codec.read(frame_.depth->texels, index)[0])) return;
            codec.write(frame_.depth->texels, index, {depth});
        }
        for (size_t i = 0; i < frame_.targets.size(); ++i) {
            const Slot& slot = outputs_.slots()[i];
            Texel texel = background(slot);
            for (uint32_t c = 0; c < slot.lanes; ++c) texel[c] = number(slot, outputs_.scalar(slot, c, lane));
            TexelCodec(frame_.targets[i].format).write(frame_.targets[i].texels, index, texel);
        }
    }

    Frame take() { return std::move(frame_); }

private:
    Texel background(const Slot& slot) const { return slot.channel == Channel::Float ? clear_color_ : Texel{}; }

    static Image cleared(const device::DrawJob& job, ir::ImageFormat format, const Texel& texel) {
        Image image{.format = format, .width = job.state.width, .height = job.state.height};
        image.texels.resize(byte_size(image));
        const TexelCodec codec(format);
        for (uint64_t index = texel_count(image, 0); index-- > 0;) codec.write(image.texels, index, texel);
        return image;
    }

    static double number(const Slot& slot, uint64_t bits) {
        const uint32_t width = 8 * slot.channel_bytes;
        if (slot.channel == Channel::Float) return ir::float_value(bits, width);
        if (slot.channel == Channel::Signed) return static_cast<double>(ir::sign_extend(bits, width));
        return static_cast<double>(bits);
    }

    const Interface& outputs_;
    uint32_t width_;
    Texel clear_color_;
    Frame frame_;
};

struct ShadedVertex {
    bool has_faulted = false;
    ClipPosition position{};
    std::vector<uint64_t> varyings;  ///< The scalars that the fragment shader reads, in its order.
};
using Triangle = std::array<const ShadedVertex*, 3>;

class Drawing {
public:
    Drawing(const device::DrawJob& job, device::Resources& resources, const Options& options, Report& vertex_report,
            Report& fragment_report)
        : job_(job),
          lane_count_(options.subgroup_size),
          vertex_(job.stages[0], resources, options, vertex_report),
          fragment_(job.stages[1], resources, options, fragment_report),
          attributes_(vertex_, *job.stages[0].entry, AddressSpace::Input),
          vertex_outputs_(vertex_, *job.stages[0].entry, AddressSpace::Output),
          fragment_inputs_(fragment_, *job.stages[1].entry, AddressSpace::Input),
          fragment_outputs_(fragment_, *job.stages[1].entry, AddressSpace::Output, kMaxTargets),
          targets_(job, fragment_outputs_) {
        for (const Slot& input : fragment_inputs_.slots()) {
            sources_.push_back(*std::ranges::find(vertex_outputs_.slots(), input.location, &Slot::location));
        }
    }

    Frame draw() {
        const bool has_triangles = (job_.indices.empty() ? job_.ranges[0].count : job_.indices.size()) >= 3;
        for (uint32_t instance = 0; has_triangles && instance < job_.ranges[0].instances && !has_ended(); ++instance) {
            if (job_.indices.empty()) {
                draw_in_order(instance);
            } else {
                draw_triangles(job_.indices, instance);
            }
        }
        shade_fragments();
        return targets_.take();
    }

private:
    bool has_ended() const { return vertex_.is_exhausted() || fragment_.is_exhausted(); }

    void draw_in_order(uint32_t instance) {
        std::vector<uint32_t> indices;
        for (uint32_t first = 0; first < job_.ranges[0].count && !has_ended(); first += size32(indices)) {
            indices.resize(std::min(kVerticesAtOnce, job_.ranges[0].count - first));
            std::iota(indices.begin(), indices.end(), first);
            draw_triangles(indices, instance);
        }
    }

    void draw_triangles(List<uint32_t> indices, uint32_t instance) {
        indices = indices.first(indices.size() / 3 * 3);
        std::vector<uint32_t> distinct(indices.begin(), indices.end());
        std::sort(distinct.begin(), distinct.end());
        distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());

        std::vector<ShadedVertex> shaded;
        while (shaded.size() < distinct.size() && !has_ended()) {
            const List<uint32_t> rest = List<uint32_t>(distinct).subspan(shaded.size());
            shade_vertices(rest.first(std::min<size_t>(rest.size(), lane_count_)), instance, shaded);
        }
        const auto find = [&](uint32_t index) {
            return shaded.data() + (std::lower_bound(distinct.begin(), distinct.end(), index) - distinct.begin());
        };
        for (size_t i = 0; i < indices.size() && !has_ended(); i += 3) {
            draw_triangle({find(indices[i]), find(indices[i + 1]), find(indices[i + 2])});
        }
    }

    void shade_vertices(List<uint32_t> indices, uint32_t instance, std::vector<ShadedVertex>& shaded) {
        for (uint32_t lane = 0; lane < indices.size(); ++lane) fetch_vertex(indices[lane], instance, lane);
        const LaneMask finished = vertex_.run(lowest_lanes(size32(indices)));
        for (uint32_t lane = 0; lane < indices.size(); ++lane) {
            ShadedVertex& vertex = shaded.emplace_back(ShadedVertex{.has_faulted = !has_lane(finished, lane)});
            for (uint32_t c = 0; c < 4; ++c) {
                vertex.position[c] = vertex_outputs_.get(Builtin::Position, c, lane).value_or(0);
            }
            for (const Slot& slot : sources_) {
                for (uint32_t c = 0; c < slot.lanes; ++c) {
                    vertex.varyings.push_back(vertex_outputs_.scalar(slot, c, lane));
                }
            }
        }
    }

    void fetch_vertex(uint32_t index, uint32_t instance, uint32_t lane) {
        vertex_.identify(lane, index, instance);
        attributes_.set(Builtin::VertexIndex, 0, lane, index);
        attributes_.set(Builtin::InstanceIndex, 0, lane, instance);
        const reflect::EntryPoint& entry = *job_.stages[0].entry;
        for (const Slot& slot : attributes_.slots()) {
            const uint64_t stride = entry.types[entry.inputs[slot.varying].type].size;
            const uint8_t* at = &job_.attributes[slot.varying][index * stride + slot.offset];
            for (uint32_t c = 0; c < slot.lanes; ++c, at += slot.channel_bytes) {
                attributes_.scalar(slot, c, lane) = load_bits(at, slot.channel_bytes);
            }
        }
    }

    void draw_triangle(const Triangle& triangle) {
        const auto [a, b, c] = triangle;
        if (a->has_faulted || b->has_faulted || c->has_faulted) return;
        rasterize({a->position, b->position, c->position}, job_.state.width, job_.state.height, [&](const Quad& quad) {
            for (const Pixel& pixel : quad.pixels) add_fragment(triangle, pixel, quad.is_front_facing);
            if (waiting_.size() == lane_count_) shade_fragments();
            return !has_ended();
        });
    }

    void add_fragment(const Triangle& triangle, const Pixel& pixel, bool is_front_facing) {
        const uint32_t lane = size32(waiting_);
        waiting_.push_back(pixel);
        fragment_.identify(lane, pixel.x, pixel.y);
        fragment_inputs_.set(Builtin::FrontFacing, 0, lane, is_front_facing ? 1 : 0);
        const std::array coordinate{pixel.x + 0.5, pixel.y + 0.5, pixel.depth, pixel.inverse_w};
        for (uint32_t c = 0; c < 4; ++c) {
            fragment_inputs_.set(Builtin::FragCoord, c, lane, ir::float_bits(coordinate[c], 32));
        }
        size_t varying = 0;
        for (const Slot& slot : fragment_inputs_.slots()) {
            for (uint32_t c = 0; c < slot.lanes; ++c) {
                fragment_inputs_.scalar(slot, c, lane) = interpolate(triangle, pixel, slot, varying++);
            }
        }
    }

    /// With one sample in a pixel, its centroid and that sample are both its centre.
    uint64_t interpolate(const Triangle& triangle, const Pixel& pixel, const Slot& slot, size_t varying) const {
        const ir::Interpolation kind = fragment_inputs_.global(slot).interpolation;
        if (kind == ir::Interpolation::Flat || slot.channel != Channel::Float) return triangle[0]->varyings[varying];
        const Weights& weights = kind == ir::Interpolation::Perspective ? pixel.perspective : pixel.linear;
        const uint32_t width = 8 * slot.channel_bytes;
        double sum = 0;
        for (size_t corner = 0; corner < 3; ++corner) {
            sum += weights[corner] * ir::float_value(triangle[corner]->varyings[varying], width);
        }
        return ir::float_bits(sum, width);
    }

    /// Lanes are in the order of their triangles, which is the order in which they must reach the targets.
    void shade_fragments() {
        if (waiting_.empty() || fragment_.is_exhausted()) return;
        LaneMask helpers = 0;
        for (uint32_t lane = 0; lane < waiting_.size(); ++lane) {
            if (!waiting_[lane].is_covered) helpers |= lane_bit(lane);
        }
        const LaneMask finished = fragment_.run(lowest_lanes(size32(waiting_)), helpers);
        for (uint32_t lane = 0; lane < waiting_.size(); ++lane) {
            if (has_lane(finished, lane)) targets_.write(waiting_[lane], lane);
        }
        waiting_.clear();
    }

    const device::DrawJob& job_;
    uint32_t lane_count_;
    Stage vertex_;
    Stage fragment_;
    Interface attributes_;
    Interface vertex_outputs_;
    Interface fragment_inputs_;
    Interface fragment_outputs_;
    std::vector<Slot> sources_;  ///< The vertex output that each fragment input reads.
    Targets targets_;
    std::vector<Pixel> waiting_;  ///< By lane: those whose inputs are set, until there are enough to fill a subgroup.
};

}  // namespace

Frame draw(const device::DrawJob& job, device::Resources& resources, const Options& options, Report& vertex_report,
           Report& fragment_report) {
    device::check_draw(job);
    device::require_plain(job, "the interpreter");
    require_within(job.state.width, kMaxTargetExtent, "columns of the target");
    require_within(job.state.height, kMaxTargetExtent, "rows of the target");
    for (const device::Binding& binding : resources.bindings) {
        if (binding.resource.kind == reflect::ResourceKind::InputAttachment)
            device::check_input_attachment(binding, job.state);
    }
    return Drawing(job, resources, options, vertex_report, fragment_report).draw();
}

}  // namespace umber::interpreter
