// How a fragment shader asks the rasteriser for an input's value elsewhere in its pixel.
#pragma once

#include <array>
#include <functional>

#include "ir/module.h"

namespace umber::interpreter {

struct InterpolationRequest {
    ir::Op op = ir::Op::InterpolateAtCentroid;
    ir::GlobalId input;
    uint32_t index = 0;  ///< Of a scalar within it.
    uint32_t lane = 0;
    uint32_t sample = 0;
    std::array<double, 2> offset{};
};

/// Gives the scalar's bits.
using Interpolator = std::function<uint64_t(const InterpolationRequest&)>;

}  // namespace umber::interpreter
