#include "backends/interpreter/triangle.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace umber::interpreter {
namespace {

/// Corners snap to this many steps in a pixel, as on desktop GPUs.
constexpr int64_t kSubpixels = 256;
/// The sides are clipped only this many half targets from the centre. Within that, skipping pixels is exact.
constexpr double kGuardBand = 64;

/// A position is inside if its dot product with each is not negative.
constexpr ClipPosition kClipPlanes[] = {
    {0, 0, 1, 0},           {0, 0, -1, 1},         {1, 0, 0, kGuardBand},
    {-1, 0, 0, kGuardBand}, {0, 1, 0, kGuardBand}, {0, -1, 0, kGuardBand},
};

struct Point {
    int64_t x = 0;
    int64_t y = 0;
};

/// Twice the area, which is positive if the points run clockwise on the screen.
int64_t signed_area(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// A corner of what clipping leaves of the triangle.
struct Vertex {
    ClipPosition position;
    Weights weights;
    Point on_screen;
};

double distance(const ClipPosition& plane, const Vertex& vertex) {
    return std::inner_product(plane.begin(), plane.end(), vertex.position.begin(), 0.0);
}

/// Always measured from the inside, so that both triangles along an edge get the same point.
Vertex crossing(const ClipPosition& plane, Vertex inside, const Vertex& outside) {
    const double t = distance(plane, inside) / (distance(plane, inside) - distance(plane, outside));
    for (size_t i = 0; i < 4; ++i) inside.position[i] = std::lerp(inside.position[i], outside.position[i], t);
    for (size_t i = 0; i < 3; ++i) inside.weights[i] = std::lerp(inside.weights[i], outside.weights[i], t);
    return inside;
}

void clip(std::vector<Vertex>& polygon, const ClipPosition& plane) {
    const auto is_inside = [&](const Vertex& vertex) { return distance(plane, vertex) >= 0; };
    if (std::all_of(polygon.begin(), polygon.end(), is_inside)) return;
    std::vector<Vertex> kept;
    for (size_t i = 0; i < polygon.size(); ++i) {
        const Vertex& from = polygon[i];
        const Vertex& to = polygon[(i + 1) % polygon.size()];
        if (is_inside(from)) kept.push_back(from);
        if (is_inside(from) && !is_inside(to)) kept.push_back(crossing(plane, from, to));
        if (!is_inside(from) && is_inside(to)) kept.push_back(crossing(plane, to, from));
    }
    polygon = std::move(kept);
}

int64_t snap(double coordinate, double w, uint32_t extent) {
    // Rounding can leave a clipped corner outside, by any amount if w is tiny.
    const double normalized = std::clamp(coordinate / w, -kGuardBand, kGuardBand);
    return std::llrint((normalized + 1) / 2 * extent * kSubpixels);
}

/// Empty if nothing of the triangle can be seen.
std::vector<Vertex> visible_polygon(const std::array<ClipPosition, 3>& corners, uint32_t width, uint32_t height) {
    std::vector<Vertex> polygon(3);
    for (size_t i = 0; i < 3; ++i) {
        if (!std::all_of(corners[i].begin(), corners[i].end(), [](double x) { return std::isfinite(x); })) return {};
        polygon[i].position = corners[i];
        polygon[i].weights[i] = 1;
    }
    for (const ClipPosition& plane : kClipPlanes) clip(polygon, plane);
    for (Vertex& vertex : polygon) {
        const auto [x, y, z, w] = vertex.position;
        if (w <= 0) return {};  // It passes through the eye, and so is seen edge on.
        vertex.on_screen = {snap(x, w, width), snap(y, w, height)};
    }
    return polygon;
}

/// One triangle of the fan that fills a clipped polygon.
class Piece {
public:
    /// The vertices run clockwise on the screen.
    Piece(const std::array<Vertex, 3>& vertices, const std::array<ClipPosition, 3>& corners, uint32_t width,
          uint32_t height)
        : vertices_(vertices), corners_(corners), width_(width), height_(height) {}

    bool scan(bool is_front_facing, const std::function<bool(const Quad&)>& visit) const {
        const auto [left, right] = pixel_range(&Point::x, width_);
        const auto [top, bottom] = pixel_range(&Point::y, height_);
        Quad quad{.is_front_facing = is_front_facing};
        for (uint32_t y = top & ~1U; y < bottom; y += 2) {
            for (uint32_t x = left & ~1U; x < right; x += 2) {
                if (!covers(x, y) && !covers(x + 1, y) && !covers(x, y + 1) && !covers(x + 1, y + 1)) continue;
                quad.pixels = {pixel(x, y), pixel(x + 1, y), pixel(x, y + 1), pixel(x + 1, y + 1)};
                if (!visit(quad)) return false;
            }
        }
        return true;
    }

private:
    Point point(size_t index) const { return vertices_[index % 3].on_screen; }
    static Point centre(uint32_t x, uint32_t y) {
        return {x * kSubpixels + kSubpixels / 2, y * kSubpixels + kSubpixels / 2};
    }

    std::array<uint32_t, 2> pixel_range(int64_t Point::*axis, uint32_t extent) const {
        const auto [low, high] = std::minmax({point(0).*axis, point(1).*axis, point(2).*axis});
        return {static_cast<uint32_t>(std::clamp<int64_t>(low / kSubpixels, 0, extent)),
                static_cast<uint32_t>(std::clamp<int64_t>(high / kSubpixels + 1, 0, extent))};
    }

    /// A centre that lies exactly on an edge belongs to the triangle whose top or left edge that is.
    bool covers(uint32_t x, uint32_t y) const {
        for (size_t edge = 0; edge < 3; ++edge) {
            const Point from = point(edge);
            const Point to = point(edge + 1);
            const bool is_top_or_left = to.y < from.y || (to.y == from.y && to.x > from.x);
            if (signed_area(from, to, centre(x, y)) < (is_top_or_left ? 0 : 1)) return false;
        }
        return x < width_ && y < height_;
    }

    Pixel pixel(uint32_t x, uint32_t y) const {
        Pixel pixel{.x = x, .y = y, .is_covered = covers(x, y)};
        const auto area = static_cast<double>(signed_area(point(0), point(1), point(2)));
        Weights over_w{};
        for (size_t v = 0; v < 3; ++v) {
            const Vertex& vertex = vertices_[v];
            const auto opposite = static_cast<double>(signed_area(point(v + 1), point(v + 2), centre(x, y)));
            const double share = opposite / area / vertex.position[3];
            pixel.depth += share * vertex.position[2];
            pixel.inverse_w += share;
            for (size_t corner = 0; corner < 3; ++corner) over_w[corner] += share * vertex.weights[corner];
        }
        for (size_t corner = 0; corner < 3; ++corner) {
            pixel.perspective[corner] = over_w[corner] / pixel.inverse_w;
            pixel.linear[corner] = over_w[corner] * corners_[corner][3];
        }
        return pixel;
    }

    std::array<Vertex, 3> vertices_;
    const std::array<ClipPosition, 3>& corners_;
    uint32_t width_;
    uint32_t height_;
};

}  // namespace

void rasterize(const std::array<ClipPosition, 3>& corners, uint32_t width, uint32_t height,
               const std::function<bool(const Quad&)>& visit) {
    std::vector<Vertex> polygon = visible_polygon(corners, width, height);
    const auto fan_area = [&](size_t last) {
        return signed_area(polygon[0].on_screen, polygon[last - 1].on_screen, polygon[last].on_screen);
    };
    int64_t area = 0;
    for (size_t last = 2; last < polygon.size(); ++last) area += fan_area(last);
    const bool is_front_facing = area < 0;
    if (is_front_facing) std::reverse(polygon.begin(), polygon.end());

    for (size_t last = 2; last < polygon.size(); ++last) {
        if (fan_area(last) <= 0) continue;  // Snapping can flatten a sliver, or turn it over.
        const Piece piece({polygon[0], polygon[last - 1], polygon[last]}, corners, width, height);
        if (!piece.scan(is_front_facing, visit)) return;
    }
}

}  // namespace umber::interpreter
