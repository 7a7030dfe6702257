// The geometry that `umber render` draws.
#pragma once

#include <array>

#include "tools/lib/runner.h"

namespace umber::cli {

/// Triangles that run anticlockwise seen from outside, with y up, and with `uv` from a picture's top left.
struct Model {
    struct Vertex {
        std::array<double, 4> position{0, 0, 0, 1};
        std::array<double, 4> normal{};
        std::array<double, 4> uv{0, 0, 0, 1};
        std::array<double, 4> tangent{0, 0, 0, 1};
        std::array<double, 4> color{1, 1, 1, 1};
    };

    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
};

/// `sphere`, `cube`, `plane` or `torus`, around the origin and about 2 across. Throws `Failure` for any other name.
Model built_in_model(std::string_view name);
/// Centred and scaled to fit the unit sphere. `path` names the file in a `Failure`.
Model read_obj(const std::string& path, const std::string& text);

/// Gives each vertex a tangent along `u`, and a normal if it has none.
void complete_frames(Model& model);
/// The model's values for those float inputs of `entry` that are named after a member of `Model::Vertex`.
Mesh feed_inputs(const Model& model, const reflect::EntryPoint& entry);
/// Likewise for a buffer of the form `[[Corner; 3]]`, with every triangle of `models`. None for any other type.
std::optional<Bytes> feed_triangles(List<Model> models, List<reflect::Type> types, uint32_t buffer);

}  // namespace umber::cli
