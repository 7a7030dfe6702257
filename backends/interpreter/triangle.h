// From a triangle in clip space to the pixels that it covers, by the rules of the Vulkan specification's chapters
// "Fixed-Function Vertex Post-Processing" and "Rasterization", with one sample at the centre of each pixel.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace umber::interpreter {

/// The widest and highest target, which keeps the edge functions exact in 64 bits.
constexpr uint32_t kMaxTargetExtent = 16384;

using ClipPosition = std::array<double, 4>;
/// How much each corner of a triangle contributes.
using Weights = std::array<double, 3>;

struct Pixel {
    uint32_t x = 0;
    uint32_t y = 0;
    bool is_covered = false;  ///< If not, all that follows is extrapolated.
    double depth = 0;
    double inverse_w = 0;
    Weights perspective{};
    Weights linear{};  ///< On the screen.
};

struct Quad {
    /// Top left, whose x and y are even, top right, bottom left and bottom right.
    std::array<Pixel, 4> pixels;
    bool is_front_facing = false;  ///< Whether the corners run anticlockwise on the screen.
};

/// Visits each quad in which the triangle covers a pixel, until `visit` gives false. Triangles that share an edge cover
/// each pixel along it once. One with a NaN or an infinity in a corner covers nothing.
void rasterize(const std::array<ClipPosition, 3>& corners, uint32_t width, uint32_t height,
               const std::function<bool(const Quad&)>& visit);

}  // namespace umber::interpreter
