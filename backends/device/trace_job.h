#pragma once

#include "backends/device/device.h"

namespace umber::device {

struct TraceJob {
    struct Record {
        std::vector<Shader> shaders;  ///< Of different stages. A hit group may have none.
        Bytes data;

        /// Null if it has none of that stage.
        const Shader* find(ir::Stage stage) const;
    };

    Record generation;
    std::vector<Record> misses;
    std::vector<Record> hit_groups;
    std::vector<Record> callables;
    std::array<uint32_t, 3> size{1, 1, 1};
    std::optional<uint32_t> recursion;
};

/// Throws unless an acceleration structure can be built from `scene`, which is given for the parameter `name`.
void check_scene(const Scene& scene, std::string_view name);

/// Throws unless the shaders of each hit group agree with each other, and with the instances that name the group.
void check_trace(const TraceJob& job, const Resources& resources);

uint32_t primitive_count(const Scene::Geometry& geometry);
/// The inverse of an instance's transform, in the same form. None if there is none.
std::optional<std::array<std::array<double, 4>, 3>> world_to_object(const Scene::Instance& instance);

}  // namespace umber::device
