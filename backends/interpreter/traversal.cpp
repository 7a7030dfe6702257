#include "backends/interpreter/traversal.h"

#include <algorithm>
#include <utility>

#include "backends/device/trace_job.h"

namespace umber::interpreter {
namespace {

/// As in `std::ray::flags`.
enum RayFlag : uint32_t {
    kForceOpaque = 0x1,
    kForceNonOpaque = 0x2,
    kStopAtFirstHit = 0x4,
    kCullBackFaces = 0x10,
    kCullFrontFaces = 0x20,
    kCullOpaque = 0x40,
    kCullNonOpaque = 0x80,
    kSkipTriangles = 0x100,
    kSkipBoxes = 0x200,
};

using Vector3 = Traversal::Vector;

Vector3 minus(const Vector3& a, const Vector3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

/// The signed volume that three vectors span.
double volume(const Vector3& a, const Vector3& b, const Vector3& c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/// `w` is 1 for a point and 0 for a direction.
Vector3 transformed(const Traversal::Transform& transform, const Vector3& vector, double w) {
    Vector3 result{};
    for (size_t axis = 0; axis < 3; ++axis) {
        const std::array<double, 4>& row = transform[axis];
        result[axis] = row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2] + row[3] * w;
    }
    return result;
}

}  // namespace

bool Traversal::proceed() {
    while (const Scene::Geometry* geometry = advance()) {
        if (is_culled(*geometry)) continue;
        if (candidate_.is_box) {
            if (meets_box(geometry->boxes[candidate_.primitive_id])) return true;
        } else if (meets_triangle(*geometry)) {
            if (!candidate_.is_opaque) return true;
            commit(candidate_.t);
        }
    }
    return false;
}

void Traversal::commit(double t) {
    ray_.t_max = candidate_.t = t;
    committed_ = candidate_;
    if ((ray_.flags & kStopAtFirstHit) != 0) stop();
}

const Scene::Geometry* Traversal::advance() {
    Hit& at = candidate_;
    if (std::exchange(has_started_, true)) ++at.primitive_id;
    for (; scene_ != nullptr && at.instance_id < scene_->instances.size(); ++at.instance_id, at.geometry_index = 0) {
        const Scene::Instance& instance = scene_->instances[at.instance_id];
        if ((instance.mask & ray_.mask) == 0) continue;
        if (at.geometry_index == 0 && at.primitive_id == 0) enter_instance();
        const std::vector<Scene::Geometry>& geometries = scene_->models[instance.model].geometries;
        for (; at.geometry_index < geometries.size(); ++at.geometry_index, at.primitive_id = 0) {
            const Scene::Geometry& geometry = geometries[at.geometry_index];
            if (at.primitive_id < device::primitive_count(geometry)) return &geometry;
        }
    }
    return nullptr;
}

void Traversal::enter_instance() {
    candidate_.instance = scene_->instances[candidate_.instance_id];
    candidate_.world_to_object = device::world_to_object(candidate_.instance).value_or(Transform());
    candidate_.object_origin = transformed(candidate_.world_to_object, ray_.origin, 1);
    candidate_.object_direction = transformed(candidate_.world_to_object, ray_.direction, 0);
}

bool Traversal::is_culled(const Scene::Geometry& geometry) {
    candidate_.is_box = !geometry.boxes.empty();
    candidate_.is_opaque =
        (ray_.flags & kForceOpaque) != 0 || (geometry.is_opaque && (ray_.flags & kForceNonOpaque) == 0);
    const uint32_t culling =
        (candidate_.is_box ? kSkipBoxes : kSkipTriangles) | (candidate_.is_opaque ? kCullOpaque : kCullNonOpaque);
    return (ray_.flags & culling) != 0;
}

/// Solves `origin + t * direction = a + u * (b - a) + v * (c - a)` by Cramer's rule.
bool Traversal::meets_triangle(const Scene::Geometry& geometry) {
    const auto corner = [&](size_t which) {
        const size_t index = size_t{candidate_.primitive_id} * 3 + which;
        const Scene::Point& point = geometry.positions[geometry.indices.empty() ? index : geometry.indices[index]];
        return Vector3{point[0], point[1], point[2]};
    };
    const Vector3 a = corner(0), to_b = minus(corner(1), a), to_c = minus(corner(2), a);
    const Vector3 back = minus({}, candidate_.object_direction), to_origin = minus(candidate_.object_origin, a);
    const double whole = volume(back, to_b, to_c);
    if (whole == 0) return false;
    const double u = volume(back, to_origin, to_c) / whole, v = volume(back, to_b, to_origin) / whole;
    candidate_.t = volume(to_origin, to_b, to_c) / whole;
    candidate_.barycentrics = {u, v};
    candidate_.is_front_facing = whole > 0;
    const bool faces_wrongly = (ray_.flags & (candidate_.is_front_facing ? kCullFrontFaces : kCullBackFaces)) != 0;
    if (faces_wrongly && !candidate_.instance.is_two_sided) return false;
    return u >= 0 && v >= 0 && u + v <= 1 && candidate_.t > ray_.t_min && candidate_.t < ray_.t_max;
}

/// Cuts the ray down to what lies between each pair of faces.
bool Traversal::meets_box(const Scene::Box& box) const {
    double enters = ray_.t_min, leaves = ray_.t_max;
    for (size_t axis = 0; axis < 3; ++axis) {
        const double origin = candidate_.object_origin[axis], direction = candidate_.object_direction[axis];
        if (direction == 0) {
            if (origin < box.min[axis] || origin > box.max[axis]) return false;
            continue;
        }
        const double first = (box.min[axis] - origin) / direction, second = (box.max[axis] - origin) / direction;
        enters = std::max(enters, std::min(first, second));
        leaves = std::min(leaves, std::max(first, second));
    }
    return enters <= leaves;
}

}  // namespace umber::interpreter
