#include "backends/interpreter/rasterizer.h"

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
constexpr double kMaxPointSize = 1024;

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

/// A corner of what clipping leaves of the shape.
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

int64_t snap(double coordinate, double w, uint32_t start, uint32_t extent) {
    // Rounding can leave a clipped corner outside, by any amount if w is tiny.
    const double normalized = std::clamp(coordinate / w, -kGuardBand, kGuardBand);
    return std::llrint((normalized + 1) / 2 * extent * kSubpixels) + start * kSubpixels;
}

/// Empty if nothing of the shape can be seen.
std::vector<Vertex> visible_polygon(const Shape& shape) {
    std::vector<Vertex> polygon(shape.corner_count);
    for (size_t i = 0; i < polygon.size(); ++i) {
        if (!std::ranges::all_of(shape.corners[i], [](double x) { return std::isfinite(x); })) return {};
        polygon[i].position = shape.corners[i];
        polygon[i].weights[i] = 1;
    }
    for (const ClipPosition& plane : kClipPlanes) clip(polygon, plane);
    const Viewport& viewport = shape.viewport;
    for (Vertex& vertex : polygon) {
        const auto [x, y, z, w] = vertex.position;
        if (w <= 0) return {};  // It passes through the eye, and so is seen edge on.
        vertex.on_screen = {snap(x, w, viewport.x, viewport.width), snap(y, w, viewport.y, viewport.height)};
    }
    return polygon;
}

double in_pixels(int64_t subpixels) { return static_cast<double>(subpixels) / kSubpixels; }

using Visit = std::function<bool(const Surface&, const Quad&)>;

/// A convex polygon whose vertices run clockwise on the screen: a point, a line, or one triangle of the fan that fills
/// a clipped one.
class Piece {
public:
    Piece(std::vector<Vertex> vertices, const Shape& shape, uint32_t samples)
        : vertices_(std::move(vertices)), shape_(shape), samples_(samples) {}

    bool scan(bool is_front_facing, const Visit& visit) const {
        if (signed_area(point(0), point(1), point(2)) <= 0) return true;  // Snapping can flatten a sliver, or turn it.
        const Surface plane = surface(is_front_facing);
        const Viewport& viewport = shape_.viewport;
        const auto [left, right] = pixel_range(&Point::x, viewport.x, viewport.width);
        const auto [top, bottom] = pixel_range(&Point::y, viewport.y, viewport.height);
        for (uint32_t y = top & ~1U; y < bottom; y += 2) {
            for (uint32_t x = left & ~1U; x < right; x += 2) {
                const Quad quad{x, y, {coverage(x, y), coverage(x + 1, y), coverage(x, y + 1), coverage(x + 1, y + 1)}};
                if (quad.coverage != Quad().coverage && !visit(plane, quad)) return false;
            }
        }
        return true;
    }

private:
    Point point(size_t index) const { return vertices_[index % vertices_.size()].on_screen; }

    std::array<uint32_t, 2> pixel_range(int64_t Point::*axis, uint32_t start, uint32_t extent) const {
        int64_t low = INT64_MAX, high = INT64_MIN;
        for (const Vertex& vertex : vertices_) {
            low = std::min(low, vertex.on_screen.*axis);
            high = std::max(high, vertex.on_screen.*axis);
        }
        return {static_cast<uint32_t>(std::clamp<int64_t>(low / kSubpixels, start, start + extent)),
                static_cast<uint32_t>(std::clamp<int64_t>(high / kSubpixels + 1, start, start + extent))};
    }

    /// A sample that lies exactly on an edge belongs to the piece whose top or left edge that is.
    bool covers(Point sample) const {
        for (size_t edge = 0; edge < vertices_.size(); ++edge) {
            const Point from = point(edge);
            const Point to = point(edge + 1);
            const bool is_top_or_left = to.y < from.y || (to.y == from.y && to.x > from.x);
            if (signed_area(from, to, sample) < (is_top_or_left ? 0 : 1)) return false;
        }
        return true;
    }

    uint32_t coverage(uint32_t x, uint32_t y) const {
        const Viewport& viewport = shape_.viewport;
        if (x - viewport.x >= viewport.width || y - viewport.y >= viewport.height) return 0;
        uint32_t mask = 0;
        for (uint32_t sample = 0; sample < samples_; ++sample) {
            const auto [right, down] = sample_position(samples_, sample);
            const Point place{static_cast<int64_t>((x + right) * kSubpixels),
                              static_cast<int64_t>((y + down) * kSubpixels)};
            if (covers(place)) mask |= 1U << sample;
        }
        return mask;
    }

    /// Through what `value` gives for the first three vertices, divided by their w.
    template <class Value>
    Surface::Gradient gradient(Value value) const {
        const auto over_w = [&](size_t v) { return value(vertices_[v]) / vertices_[v].position[3]; };
        const double first = over_w(1) - over_w(0), second = over_w(2) - over_w(0);
        const double x1 = in_pixels(point(1).x - point(0).x), y1 = in_pixels(point(1).y - point(0).y);
        const double x2 = in_pixels(point(2).x - point(0).x), y2 = in_pixels(point(2).y - point(0).y);
        const double area = x1 * y2 - y1 * x2;
        return {over_w(0), {(first * y2 - second * y1) / area, (second * x1 - first * x2) / area}};
    }

    Surface surface(bool is_front_facing) const {
        Surface plane{.origin = {in_pixels(point(0).x), in_pixels(point(0).y)},
                      .depth = gradient([](const Vertex& vertex) { return vertex.position[2]; }),
                      .point_size = in_pixels(point(1).x - point(0).x),
                      .is_front_facing = is_front_facing};
        for (size_t corner = 0; corner < 3; ++corner) {
            plane.over_w[corner] = gradient([&](const Vertex& vertex) { return vertex.weights[corner]; });
            plane.corner_w[corner] = shape_.corners[corner][3];
        }
        return plane;
    }

    std::vector<Vertex> vertices_;
    const Shape& shape_;
    uint32_t samples_;
};

Vertex moved(Vertex vertex, double right, double down) {
    vertex.on_screen.x += std::llrint(right * kSubpixels);
    vertex.on_screen.y += std::llrint(down * kSubpixels);
    return vertex;
}

/// A point whose centre is outside the viewport is dropped whole.
std::vector<Vertex> point_outline(const Vertex& centre, double size) {
    const auto [x, y, z, w] = centre.position;
    if (std::abs(x) > w || std::abs(y) > w) return {};
    const double half = (size >= 1 ? std::min(size, kMaxPointSize) : 1) / 2;
    return {moved(centre, -half, -half), moved(centre, half, -half), moved(centre, half, half),
            moved(centre, -half, half)};
}

/// Clipping goes there and back along a line, so it may leave an end twice.
std::vector<Vertex> line_outline(const std::vector<Vertex>& clipped) {
    const auto [from, to] = std::ranges::minmax(clipped, {}, [](const Vertex& vertex) { return vertex.weights[1]; });
    const double x = in_pixels(to.on_screen.x - from.on_screen.x), y = in_pixels(to.on_screen.y - from.on_screen.y);
    if (x == 0 && y == 0) return {};
    const double right = -y / std::hypot(x, y) / 2, down = x / std::hypot(x, y) / 2;
    return {moved(from, -right, -down), moved(to, -right, -down), moved(to, right, down), moved(from, right, down)};
}

void fill_triangle(std::vector<Vertex> polygon, const Shape& shape, const DrawState& state, const Visit& visit) {
    int64_t area = 0;
    for (size_t last = 2; last < polygon.size(); ++last) {
        area += signed_area(polygon[0].on_screen, polygon[last - 1].on_screen, polygon[last].on_screen);
    }
    const bool is_front_facing = area < 0;
    if (state.culling == (is_front_facing ? Culling::Front : Culling::Back)) return;
    if (is_front_facing) std::reverse(polygon.begin(), polygon.end());
    for (size_t last = 2; last < polygon.size(); ++last) {
        const Piece piece({polygon[0], polygon[last - 1], polygon[last]}, shape, state.samples);
        if (!piece.scan(is_front_facing, visit)) return;
    }
}

}  // namespace

ScreenPoint sample_position(uint32_t samples, uint32_t index) {
    // In sixteenths, for 1, 2, 4 and 8 samples in turn.
    constexpr ScreenPoint kPlaces[] = {{8, 8},  {12, 12}, {4, 4}, {6, 2},  {14, 6}, {2, 10},  {10, 14}, {9, 5},
                                       {7, 11}, {13, 9},  {5, 3}, {3, 13}, {1, 7},  {11, 15}, {15, 1}};
    const auto [x, y] = kPlaces[samples - 1 + index % samples];
    return {x / 16, y / 16};
}

Surface::Values Surface::at(ScreenPoint point) const {
    const auto value = [&](const Gradient& gradient) {
        return gradient.value + gradient.slope[0] * (point[0] - origin[0]) + gradient.slope[1] * (point[1] - origin[1]);
    };
    Values values{.depth = value(depth)};
    for (const Gradient& corner : over_w) values.inverse_w += value(corner);
    for (size_t corner = 0; corner < 3; ++corner) {
        values.perspective[corner] = value(over_w[corner]) / values.inverse_w;
        values.linear[corner] = value(over_w[corner]) * corner_w[corner];
    }
    return values;
}

void rasterize(const Shape& shape, const DrawState& state, const Visit& visit) {
    std::vector<Vertex> polygon = visible_polygon(shape);
    if (polygon.empty()) return;
    if (shape.corner_count == 3) return fill_triangle(std::move(polygon), shape, state, visit);
    polygon = shape.corner_count == 1 ? point_outline(polygon[0], shape.point_size) : line_outline(polygon);
    if (!polygon.empty()) Piece(std::move(polygon), shape, state.samples).scan(true, visit);
}

}  // namespace umber::interpreter
