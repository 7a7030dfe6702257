// A ray query: tests the ray against every primitive of a scene in turn, in `double`.
#pragma once

#include <optional>

#include "backends/device/scene.h"

namespace umber::interpreter {

class Traversal {
public:
    using Vector = std::array<double, 3>;
    using Transform = std::array<std::array<double, 4>, 3>;

    struct Ray {
        uint32_t flags = 0;
        uint32_t mask = 0;
        Vector origin{};
        double t_min = 0;
        Vector direction{};
        double t_max = 0;
    };

    struct Hit {
        uint32_t instance_id = 0;
        uint32_t geometry_index = 0;
        uint32_t primitive_id = 0;
        Scene::Instance instance;
        Transform world_to_object{};
        Vector object_origin{};
        Vector object_direction{};
        bool is_box = false;
        bool is_opaque = false;
        double t = 0;
        // Of a triangle.
        std::array<double, 2> barycentrics{};
        bool is_front_facing = false;
    };

    /// Without a scene, it finds nothing.
    Traversal() = default;
    Traversal(const Scene* scene, const Ray& ray) : scene_(scene), ray_(ray) {}

    /// Goes on to the next box, or triangle that is not opaque. Returns false if there is none.
    bool proceed();
    /// Commits the candidate, at `t`.
    void commit(double t);
    void stop() { scene_ = nullptr; }

    const Hit& candidate() const { return candidate_; }
    const std::optional<Hit>& committed() const { return committed_; }

private:
    /// Moves `candidate_` to the next primitive of an instance that the ray can see, and gives its geometry.
    const Scene::Geometry* advance();
    void enter_instance();
    bool is_culled(const Scene::Geometry& geometry);
    bool meets_triangle(const Scene::Geometry& geometry);
    bool meets_box(const Scene::Box& box) const;

    const Scene* scene_ = nullptr;
    Ray ray_;  ///< Its end is that of the committed hit.
    bool has_started_ = false;
    Hit candidate_;
    std::optional<Hit> committed_;
};

}  // namespace umber::interpreter
