#include "backends/interpreter/fragments.h"

#include <bit>

namespace umber::interpreter {

using device::Slot;
using ir::Builtin;

namespace {

ScreenPoint within_pixel(const Fragment& fragment, ScreenPoint place) {
    return {fragment.x + place[0], fragment.y + place[1]};
}

}  // namespace

double Primitive::distance(std::vector<double> ShadedVertex::*distances, size_t which, const Weights& weights) const {
    double sum = 0;
    for (size_t corner = 0; corner < 3; ++corner) sum += weights[corner] * (corners[corner]->*distances)[which];
    return sum;
}

void test_depths(Fragment& fragment, const DrawState& state, DrawTargets& targets, std::optional<double> depth) {
    if (!state.depth_test) return;
    const uint64_t first = targets.first_sample(fragment.x, fragment.y, fragment.primitive.layer);
    for (const uint32_t sample : LanesOf{fragment.passing}) {
        const double own = fragment.surface.at(within_pixel(fragment, sample_position(state.samples, sample))).depth;
        if (!targets.passes_depth_test(first + sample, depth.value_or(own))) fragment.passing &= ~(1U << sample);
    }
}

FragmentShading::FragmentShading(const device::DrawJob& job, device::Resources& resources, const Options& options,
                                 Report& report, DrawTargets& targets)
    : state_(job.state),
      entry_(*job.stages.back().entry),
      lane_count_(options.subgroup_size),
      stage_(job.stages.back(), resources, options, report),
      inputs_(stage_, entry_, ir::AddressSpace::Input),
      outputs_(stage_, entry_, ir::AddressSpace::Output),
      targets_(targets) {
    stage_.interpolate_with([this](const InterpolationRequest& request) { return interpolate_elsewhere(request); });
}

void FragmentShading::add(const std::array<Fragment, 4>& quad) {
    if (!entry_.runs_per_sample) return add_invocations(quad);
    for (uint32_t sample = 0; sample < state_.samples; ++sample) {
        std::array<Fragment, 4> one_sample = quad;
        for (Fragment& fragment : one_sample) {
            fragment.sample = sample;
            fragment.passing = fragment.coverage &= 1U << sample;
        }
        add_invocations(one_sample);
    }
}

void FragmentShading::add_invocations(std::array<Fragment, 4> quad) {
    for (Fragment& fragment : quad) {
        if (entry_.has_early_tests) test_depths(fragment, state_, targets_);
    }
    if (std::ranges::all_of(quad, [](const Fragment& fragment) { return fragment.passing == 0; })) return;
    for (const Fragment& fragment : quad) {
        const uint32_t lane = size32(waiting_);
        waiting_.push_back(fragment);
        stage_.identify(lane, fragment.x, fragment.y);
        set_builtins(fragment, lane);
        set_varyings(fragment, lane);
    }
    if (waiting_.size() == lane_count_) flush();
}

/// A centroid is the centre of a pixel that is covered whole or not at all, and else its first covered sample.
ScreenPoint FragmentShading::place_of(const Fragment& fragment, ir::Sampling sampling) const {
    const auto at_sample = [&](uint32_t sample) {
        return within_pixel(fragment, sample_position(state_.samples, sample));
    };
    const bool is_partial = fragment.coverage != 0 && fragment.coverage != (1U << state_.samples) - 1;
    if (sampling == ir::Sampling::Centroid && is_partial)
        return at_sample(static_cast<uint32_t>(std::countr_zero(fragment.coverage)));
    if (sampling != ir::Sampling::Center && fragment.sample) return at_sample(*fragment.sample);
    return within_pixel(fragment, {0.5, 0.5});
}

void FragmentShading::set_builtins(const Fragment& fragment, uint32_t lane) {
    const Primitive& primitive = fragment.primitive;
    const Surface& surface = fragment.surface;
    const auto [x, y] = place_of(fragment, ir::Sampling::Sample);
    const Surface::Values here = surface.at({x, y});
    inputs_.set_floats(Builtin::FragCoord, lane, std::array{x, y, here.depth, here.inverse_w});
    inputs_.set_floats(Builtin::SamplePosition, lane, std::array{x - fragment.x, y - fragment.y});
    inputs_.set_floats(
        Builtin::PointCoord, lane,
        std::array{(x - surface.origin[0]) / surface.point_size, (y - surface.origin[1]) / surface.point_size});
    inputs_.set(Builtin::FrontFacing, lane, surface.is_front_facing ? 1 : 0);
    inputs_.set(Builtin::SampleIndex, lane, fragment.sample.value_or(0));
    inputs_.set(Builtin::SampleMask, lane, fragment.coverage);
    inputs_.set(Builtin::PrimitiveId, lane, primitive.index);
    inputs_.set(Builtin::ViewIndex, lane, primitive.view);
    inputs_.set(Builtin::Layer, lane, primitive.corners[0]->layer);
    inputs_.set(Builtin::ViewportIndex, lane, primitive.corners[0]->viewport);

    for (const Builtin builtin : {Builtin::Barycentrics, Builtin::LinearBarycentrics}) {
        const ir::Global* global = inputs_.find(builtin);
        if (global == nullptr) continue;
        const Surface::Values values = surface.at(place_of(fragment, global->sampling));
        inputs_.set_floats(builtin, lane, builtin == Builtin::Barycentrics ? values.perspective : values.linear);
    }
    for (const auto& [builtin, distances] : {std::pair{Builtin::ClipDistance, &ShadedVertex::clip_distances},
                                             std::pair{Builtin::CullDistance, &ShadedVertex::cull_distances}}) {
        std::vector<double> values(std::min<size_t>(inputs_.size(builtin), (primitive.corners[0]->*distances).size()));
        for (size_t i = 0; i < values.size(); ++i) values[i] = primitive.distance(distances, i, here.perspective);
        inputs_.set_floats(builtin, lane, values);
    }
}

void FragmentShading::set_varyings(const Fragment& fragment, uint32_t lane) {
    size_t scalar = 0;
    for (const Slot& slot : inputs_.slots()) {
        const ir::Global& global = inputs_.global(slot);
        const uint32_t vertices = global.is_arrayed ? stage_.module().types.member_count(global.type) : 0;
        for (uint32_t c = 0; c < slot.lanes; ++c, ++scalar) {
            for (uint32_t vertex = 0; vertex < vertices; ++vertex) {
                inputs_.scalar(slot, c, lane, vertex) = fragment.primitive.corners.at(vertex)->varyings[scalar];
            }
            if (vertices != 0) continue;
            inputs_.scalar(slot, c, lane) = interpolate(fragment, slot, scalar, place_of(fragment, global.sampling));
        }
    }
}

uint64_t FragmentShading::interpolate(const Fragment& fragment, const Slot& slot, size_t scalar,
                                      ScreenPoint place) const {
    const auto& corners = fragment.primitive.corners;
    const ir::Interpolation kind = inputs_.global(slot).interpolation;
    if (kind == ir::Interpolation::Flat || slot.channel != Channel::Float) return corners[0]->varyings[scalar];
    const Surface::Values values = fragment.surface.at(place);
    const Weights& weights = kind == ir::Interpolation::Perspective ? values.perspective : values.linear;
    const uint32_t width = 8 * slot.channel_bytes;
    double sum = 0;
    for (size_t corner = 0; corner < 3; ++corner) {
        sum += weights[corner] * ir::float_value(corners[corner]->varyings[scalar], width);
    }
    return ir::float_bits(sum, width);
}

uint64_t FragmentShading::interpolate_elsewhere(const InterpolationRequest& request) {
    const Fragment& fragment = waiting_[request.lane];
    ScreenPoint place = place_of(fragment, ir::Sampling::Centroid);
    if (request.op == ir::Op::InterpolateAtSample) {
        place = within_pixel(fragment, sample_position(state_.samples, request.sample));
    } else if (request.op == ir::Op::InterpolateAtOffset) {
        place = within_pixel(fragment, {0.5 + request.offset[0], 0.5 + request.offset[1]});
    }
    size_t scalar = 0;
    for (const Slot& slot : inputs_.slots()) {
        const uint32_t channel = request.index - slot.offset / slot.channel_bytes;
        if (inputs_.id(slot) == request.input && channel < slot.lanes && !inputs_.global(slot).is_arrayed) {
            return interpolate(fragment, slot, scalar + channel, place);
        }
        scalar += slot.lanes;
    }
    return stage_.scalar(request.input, request.index, request.lane);
}

/// Lanes are in the order of their primitives, which is the order in which they must reach the targets.
void FragmentShading::flush() {
    LaneMask helpers = 0;
    for (uint32_t lane = 0; lane < waiting_.size(); ++lane) {
        if (waiting_[lane].passing == 0) helpers |= lane_bit(lane);
    }
    const LaneMask finished = waiting_.empty() ? 0 : stage_.run(lowest_lanes(size32(waiting_)), helpers);
    for (const uint32_t lane : LanesOf{finished}) write(waiting_[lane], lane);
    waiting_.clear();
}

Texel FragmentShading::output(const Slot& slot, uint32_t lane) const {
    Texel texel{0, 0, 0, 1};
    for (uint32_t c = 0; c < slot.lanes; ++c) texel[c] = outputs_.number(slot, c, lane);
    return texel;
}

void FragmentShading::write(Fragment& fragment, uint32_t lane) {
    fragment.passing &= outputs_.integer(Builtin::SampleMask, lane).value_or(UINT32_MAX);
    if (!entry_.has_early_tests) test_depths(fragment, state_, targets_, outputs_.floating(Builtin::FragDepth, lane));
    Texel second_source{};
    for (const Slot& slot : outputs_.slots()) {
        if (outputs_.global(slot).is_second_source) second_source = output(slot, lane);
    }
    const uint64_t first = targets_.first_sample(fragment.x, fragment.y, fragment.primitive.layer);
    for (size_t target = 0; target < targets_.colors().size(); ++target) {
        const Texel source = output(targets_.colors()[target].slot, lane);
        for (const uint32_t sample : LanesOf{fragment.passing}) {
            targets_.blend(target, first + sample, source, second_source);
        }
    }
}

}  // namespace umber::interpreter
