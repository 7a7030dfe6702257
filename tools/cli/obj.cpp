// Compiled in, so that no shared library is loaded at start-up.
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/failure.h"
#include "tools/cli/model.h"

namespace umber::cli {
namespace {

/// Copies item `index` of a flat list, in which each has `lanes` numbers. A negative index stands for none.
void copy_item(const std::string& path, const std::vector<float>& list, int index, size_t lanes,
               std::array<double, 4>& target) {
    if (index == -1) return;
    if (index < 0 || static_cast<size_t>(index) >= list.size() / lanes) {
        throw bad_file(path, "a face uses a vertex that the file does not have");
    }
    for (size_t lane = 0; lane < lanes; ++lane) target[lane] = list[static_cast<size_t>(index) * lanes + lane];
}

Model::Vertex read_vertex(const std::string& path, const tinyobj::attrib_t& lists, const tinyobj::index_t& corner) {
    Model::Vertex vertex;
    copy_item(path, lists.vertices, corner.vertex_index, 3, vertex.position);
    copy_item(path, lists.colors, corner.vertex_index, 3, vertex.color);
    copy_item(path, lists.normals, corner.normal_index, 3, vertex.normal);
    copy_item(path, lists.texcoords, corner.texcoord_index, 2, vertex.uv);
    vertex.uv[1] = 1 - vertex.uv[1];  // The format counts from a picture's bottom.
    return vertex;
}

void fit_unit_sphere(Model& model) {
    for (size_t axis = 0; axis < 3; ++axis) {
        const auto [lowest, highest] =
            std::minmax_element(model.vertices.begin(), model.vertices.end(),
                                [&](const auto& a, const auto& b) { return a.position[axis] < b.position[axis]; });
        const double center = (lowest->position[axis] + highest->position[axis]) / 2;
        for (Model::Vertex& vertex : model.vertices) vertex.position[axis] -= center;
    }
    double radius = 0;
    for (const Model::Vertex& vertex : model.vertices) {
        radius = std::max(radius, std::hypot(vertex.position[0], vertex.position[1], vertex.position[2]));
    }
    for (Model::Vertex& vertex : model.vertices) {
        for (size_t axis = 0; axis < 3 && radius > 0; ++axis) vertex.position[axis] /= radius;
    }
}

}  // namespace

Model read_obj(const std::string& path, const std::string& text) {
    tinyobj::ObjReaderConfig config;
    config.triangulate = false;  // Its triangulation trusts indices that have not been checked yet.
    tinyobj::ObjReader reader;
    if (!reader.ParseFromString(text, "", config)) {
        throw bad_file(path, std::string_view(reader.Error()).substr(0, reader.Error().find('\n')));
    }

    Model model;
    for (const tinyobj::shape_t& shape : reader.GetShapes()) {
        auto corner = shape.mesh.indices.begin();
        for (const uint32_t corners : shape.mesh.num_face_vertices) {
            const uint32_t first = size32(model.vertices);
            for (uint32_t i = 0; i < corners; ++i) {
                model.vertices.push_back(read_vertex(path, reader.GetAttrib(), *corner++));
                if (i >= 2) model.indices.insert(model.indices.end(), {first, first + i - 1, first + i});
            }
        }
        // The reader counts a face's corners in one byte.
        if (corner != shape.mesh.indices.end()) throw bad_file(path, "a face has more than 255 corners");
    }
    if (model.indices.empty()) throw bad_file(path, "it has no faces");
    fit_unit_sphere(model);
    complete_frames(model);
    return model;
}

}  // namespace umber::cli
