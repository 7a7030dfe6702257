// What an acceleration structure is built from.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace umber {

struct Scene {
    using Point = std::array<float, 3>;

    struct Box {
        Point min;
        Point max;
    };

    /// Triangles, or the boxes around procedural shapes, but not both.
    struct Geometry {
        std::vector<Point> positions;
        std::vector<uint32_t> indices;  ///< Three for each triangle. Empty to take the positions in order.
        std::vector<Box> boxes;
        bool is_opaque = true;  ///< Whether its hits count without being judged.
    };

    /// A bottom-level structure. Its geometries are all triangles or all boxes.
    struct Model {
        std::vector<Geometry> geometries;
    };

    struct Instance {
        uint32_t model = 0;
        /// From the model's space to the world's, row by row. The last column is the translation.
        std::array<std::array<float, 4>, 3> transform{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        uint32_t custom_index = 0;  ///< Below 2^24, like `hit_group`.
        uint32_t hit_group = 0;     ///< The first of its records among the hit groups.
        uint8_t mask = 0xff;        ///< A ray sees it if their masks share a bit.
        bool is_two_sided = false;  ///< Whether rays that cull faces leave it alone.
    };

    std::vector<Model> models;
    std::vector<Instance> instances;
};

}  // namespace umber
