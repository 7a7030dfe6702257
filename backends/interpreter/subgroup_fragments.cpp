// What only fragments do: derivatives, and interpolation within a pixel.
#include <cmath>

#include "backends/interpreter/subgroup.h"
#include "ir/scalar_bits.h"

namespace umber::interpreter {

using ir::Op;

/// A coarse derivative is that of the quad's top left pixel.
void Subgroup::derive(const Step& step) {
    const bool is_coarse = step.op >= Op::DdxCoarse;
    const auto axis = (static_cast<uint32_t>(step.op) - static_cast<uint32_t>(Op::Ddx)) % 3;
    for (Cell component = 0; component < step.shape.rows; ++component) {
        for (const uint32_t lane : LanesOf{active_}) {
            const auto [x, y] = change_at(step.a + component, is_coarse ? lane & ~3U : lane);
            const float result = axis == 0 ? x : axis == 1 ? y : std::fabs(x) + std::fabs(y);
            lanes(step.out + component)[lane] = ir::float_bits(result, 32);
        }
    }
}

void Subgroup::interpolate(const Step& step) {
    const ir::GlobalId input(step.target);
    for (const uint32_t lane : LanesOf{active_}) {
        InterpolationRequest request{.op = step.op, .input = input, .lane = lane};
        if (step.op == Op::InterpolateAtSample) request.sample = static_cast<uint32_t>(lanes(step.b)[lane]);
        if (step.op == Op::InterpolateAtOffset) {
            request.offset = {ir::float_value(lanes(step.b)[lane], 32), ir::float_value(lanes(step.b + 1)[lane], 32)};
        }
        const Port& port = program_.ports[input];
        const auto first = static_cast<uint32_t>(static_cast<Cell>(step.offset + lanes(step.a)[lane]) - port.cell);
        for (uint32_t component = 0; component < step.size; ++component) {
            // A helper goes on after a bad index.
            request.index = std::min(first + component, port.size - 1);
            lanes(step.out + static_cast<Cell>(component))[lane] = machine_.interpolator(request);
        }
    }
}

}  // namespace umber::interpreter
