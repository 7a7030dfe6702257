#pragma once

#include "backends/device/draw_plan.h"
#include "backends/device/texel_codec.h"

namespace umber::interpreter {

/// The colour targets and the depth buffer of a draw, with all their samples.
class DrawTargets {
public:
    explicit DrawTargets(const device::DrawJob& job);

    const std::vector<device::ColorTarget>& colors() const { return colors_; }
    /// Where a pixel's first sample is kept. The others follow it.
    uint64_t first_sample(uint32_t x, uint32_t y, uint32_t layer) const {
        return ((uint64_t{layer} * state_.height + y) * state_.width + x) * state_.samples;
    }

    /// Also writes a depth that passes, if the draw does.
    bool passes_depth_test(uint64_t sample, double depth);
    void blend(size_t target, uint64_t sample, Texel source, Texel second_source);
    /// Brings each pixel's samples together.
    Frame take_frame();

private:
    /// A pixel's samples lie side by side in its row.
    Image with_samples(Image image, const std::array<float, 4>& clear_value) const;
    Image resolve(const Image& samples) const;

    const DrawState& state_;
    std::vector<device::ColorTarget> colors_;
    std::optional<Image> depth_;
};

}  // namespace umber::interpreter
