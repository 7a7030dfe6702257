// From a point, line or triangle in clip space to the samples that it covers, by the rules of the Vulkan
// specification's chapters "Fixed-Function Vertex Post-Processing" and "Rasterization".
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "backends/device/draw_state.h"

namespace umber::interpreter {

/// The widest and highest target, which keeps the edge functions exact in 64 bits.
constexpr uint32_t kMaxTargetExtent = 16384;
constexpr uint32_t kMaxSamples = 8;

using ClipPosition = std::array<double, 4>;
/// How much each corner of a primitive contributes.
using Weights = std::array<double, 3>;
/// In pixels, to the right and down.
using ScreenPoint = std::array<double, 2>;

/// Vulkan's standard places within a pixel.
ScreenPoint sample_position(uint32_t samples, uint32_t index);

/// What a primitive has at each point of the screen. Outside it, that is extrapolated.
struct Surface {
    /// A number that changes evenly across the screen.
    struct Gradient {
        double value = 0;  ///< At `origin`.
        ScreenPoint slope{};
    };
    struct Values {
        double depth = 0;
        double inverse_w = 0;
        Weights perspective{};
        Weights linear{};  ///< On the screen.
    };

    ScreenPoint origin{};
    Gradient depth;
    std::array<Gradient, 3> over_w;  ///< Each corner's weight, divided by w.
    Weights corner_w{};
    double point_size = 1;  ///< A point's origin is its top left corner.
    bool is_front_facing = true;

    Values at(ScreenPoint point) const;
};

struct Quad {
    uint32_t x = 0;  ///< Of the top left pixel. Both are even.
    uint32_t y = 0;
    /// A bit for each covered sample of the top left, top right, bottom left and bottom right pixel.
    std::array<uint32_t, 4> coverage{};
};

struct Shape {
    uint32_t corner_count = 3;
    std::array<ClipPosition, 3> corners{};
    double point_size = 1;
    Viewport viewport;
};

/// Visits each quad in which the shape covers a sample, until `visit` gives false. Triangles that share an edge cover
/// each sample along it once. A line is a rectangle one pixel wide. A NaN or an infinity in a corner hides the shape.
void rasterize(const Shape& shape, const DrawState& state,
               const std::function<bool(const Surface&, const Quad&)>& visit);

}  // namespace umber::interpreter
