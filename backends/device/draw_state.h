// All that decides what a draw does, other than its shaders and their data. Each has its meaning in Vulkan.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "backends/device/data.h"

namespace umber {

enum class Topology : uint8_t {
    Points,
    Lines,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
    LinesWithAdjacency,
    LineStripWithAdjacency,
    TrianglesWithAdjacency,
    TriangleStripWithAdjacency,
    Patches,
};

/// Which triangles are dropped. The front is the side on which the corners run anticlockwise.
enum class Culling : uint8_t { None, Front, Back };

/// What a shader's output (the source) or a target's texel (the destination) is multiplied by. Each factor is followed
/// by one minus itself.
enum class BlendFactor : uint8_t {
    Zero,
    One,
    Source,
    OneMinusSource,
    Destination,
    OneMinusDestination,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    SecondSource,
    OneMinusSecondSource,
    SecondSourceAlpha,
    OneMinusSecondSourceAlpha,
};

/// `Min` and `Max` ignore the factors.
enum class BlendOperation : uint8_t { Add, Subtract, ReverseSubtract, Min, Max };

/// By default, the source replaces the destination.
struct Blend {
    struct Equation {
        BlendFactor source = BlendFactor::One;
        BlendFactor destination = BlendFactor::Zero;
        BlendOperation operation = BlendOperation::Add;

        bool operator==(const Equation&) const = default;
    };

    Equation color;
    Equation alpha;

    bool operator==(const Blend&) const = default;
    bool is_enabled() const { return *this != Blend(); }
    bool reads_second_source() const {
        return std::max({color.source, color.destination, alpha.source, alpha.destination}) >=
               BlendFactor::SecondSource;
    }
};

/// In pixels from the top left. Nothing is drawn outside it.
struct Viewport {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t width = 1;
    uint32_t height = 1;
};

struct DrawState {
    uint32_t width = 64;
    uint32_t height = 64;
    uint32_t layers = 1;   ///< Among which `#[layer]` chooses.
    uint32_t views = 0;    ///< Unless it is 0, the draw is repeated for each view, into a layer of its own.
    uint32_t samples = 1;  ///< In each pixel. A target gets their mean, or of integers, the first.
    /// What float outputs are drawn to. Integer outputs get `Rgba32ui` or `Rgba32i`, cleared to zero.
    ir::ImageFormat float_format = ir::ImageFormat::Rgba8;
    std::array<float, 4> clear_color{};
    /// For each target in turn; the last also serves those that follow. Integers are never blended.
    std::vector<Blend> blends;

    std::optional<Comparison> depth_test;  ///< The fragment's depth is on the left. None for no depth buffer.
    bool writes_depth = true;
    float clear_depth = 1;

    Topology topology = Topology::Triangles;
    uint32_t patch_size = 3;  ///< The vertices in each of `Topology::Patches`.
    Culling culling = Culling::None;
    bool is_wireframe = false;
    std::vector<Viewport> viewports;  ///< Among which `#[viewport_index]` chooses. None for the whole target.
    /// The columns and rows of pixels that a fragment covers, unless a shader returns a `#[shading_rate]`.
    std::array<uint32_t, 2> shading_rate{1, 1};

    uint32_t target_layers() const { return std::max(layers, views); }
    std::vector<Viewport> viewports_or_whole() const {
        return viewports.empty() ? std::vector{Viewport{0, 0, width, height}} : viewports;
    }
};

/// A run of vertices, or of indices if the draw has any. Its place among the draw's ranges is its `#[draw_index]`.
struct DrawRange {
    uint32_t count = 0;
    uint32_t instances = 1;
    uint32_t first = 0;
    uint32_t first_instance = 0;
    uint32_t base_vertex = 0;  ///< Added to each index.
};

/// The images of a draw, each with a layer for each layer or view.
struct Frame {
    std::vector<Image> targets;  ///< In the order of the fragment shader's outputs. A second source has none.
    std::optional<Image> depth;  ///< As `R32f`, after a depth test with one sample in each pixel.
};

}  // namespace umber
