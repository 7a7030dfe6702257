// From covered samples to the targets, by way of the fragment shader.
#pragma once

#include "backends/interpreter/draw_targets.h"
#include "backends/interpreter/rasterizer.h"
#include "backends/interpreter/stage_ports.h"

namespace umber::interpreter {

struct ShadedVertex {
    bool has_faulted = false;
    ClipPosition position{};
    double point_size = 1;
    uint32_t layer = 0;
    uint32_t viewport = 0;
    std::vector<double> clip_distances;
    std::vector<double> cull_distances;
    std::vector<uint64_t> varyings;  ///< The scalars that the fragment shader reads, in its order.
};

struct Primitive {
    std::array<const ShadedVertex*, 3> corners{};  ///< A point or a line repeats its last.
    uint32_t index = 0;
    uint32_t view = 0;
    uint32_t layer = 0;  ///< Of the target.

    /// One clip or cull distance.
    double distance(std::vector<double> ShadedVertex::*distances, size_t which, const Weights& weights) const;
};

/// One pixel of a quad, and where the shader runs for each sample, one sample of that.
struct Fragment {
    Primitive primitive;
    Surface surface;
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t coverage = 0;
    uint32_t passing = 0;  ///< The covered samples that no test has dropped yet.
    std::optional<uint32_t> sample;
};

/// Tests each sample that is still passing, at `depth` if that is given and else at its own.
void test_depths(Fragment& fragment, const DrawState& state, DrawTargets& targets, std::optional<double> depth = {});

class FragmentShading {
public:
    FragmentShading(const device::DrawJob& job, device::Resources& resources, const Options& options, Report& report,
                    DrawTargets& targets);

    const std::vector<device::Slot>& input_slots() const { return inputs_.slots(); }
    bool is_exhausted() const { return stage_.is_exhausted(); }

    /// The primitive's corners must last until the next `flush`.
    void add(const std::array<Fragment, 4>& quad);
    /// Shades what is waiting for a subgroup to fill.
    void flush();

private:
    void add_invocations(std::array<Fragment, 4> quad);
    void set_builtins(const Fragment& fragment, uint32_t lane);
    void set_varyings(const Fragment& fragment, uint32_t lane);
    ScreenPoint place_of(const Fragment& fragment, ir::Sampling sampling) const;
    /// `scalar` counts through all the varyings.
    uint64_t interpolate(const Fragment& fragment, const device::Slot& slot, size_t scalar, ScreenPoint place) const;
    uint64_t interpolate_elsewhere(const InterpolationRequest& request);
    Texel output(const device::Slot& slot, uint32_t lane) const;
    void write(Fragment& fragment, uint32_t lane);

    const DrawState& state_;
    const reflect::EntryPoint& entry_;
    uint32_t lane_count_;
    Stage stage_;
    StagePorts inputs_;
    StagePorts outputs_;
    DrawTargets& targets_;
    std::vector<Fragment> waiting_;  ///< By lane: those whose inputs are set.
};

}  // namespace umber::interpreter
