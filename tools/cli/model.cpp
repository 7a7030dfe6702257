#include "tools/cli/model.h"

#include <cmath>
#include <numbers>

#include "backends/device/values.h"
#include "tools/cli/flag_values.h"

namespace umber::cli {
namespace {

using Vector = std::array<double, 4>;
using Vertex = Model::Vertex;

constexpr double kTurn = 2 * std::numbers::pi;

// These work on the first three lanes, and keep the fourth of `a`.
Vector add_scaled(const Vector& a, const Vector& b, double scale) {
    return {a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2], a[3]};
}
Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], a[3]};
}
double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector normalize_or(const Vector& a, const Vector& fallback) {
    const double length = std::sqrt(dot(a, a));
    return length > 0 ? add_scaled({0, 0, 0, a[3]}, a, 1 / length) : fallback;
}

/// Adds `surface(u, v)` over the unit square. Seen from outside, u runs right and v down.
template <class Surface>
void add_patch(Model& model, uint32_t columns, uint32_t rows, Surface surface) {
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column) {
            const double u = static_cast<double>(column) / columns;
            const double v = static_cast<double>(row) / rows;
            const uint32_t here = size32(model.vertices);
            const uint32_t below = here + columns + 1;
            model.vertices.emplace_back(surface(u, v)).uv = {u, v, 0, 1};
            if (row == rows || column == columns) continue;
            model.indices.insert(model.indices.end(), {here, below, below + 1, here, below + 1, here + 1});
        }
    }
}

/// A circle of radius `minor` at `major` from the y axis, swept around it. `arc` is how much of it, from the top.
void add_revolution(Model& model, double major, double minor, double arc) {
    add_patch(model, 96, 48, [&](double u, double v) {
        const Vector outward{-std::sin(kTurn * u), 0, -std::cos(kTurn * u), 0};
        const Vector normal = add_scaled({0, std::cos(arc * v), 0, 0}, outward, std::sin(arc * v));
        return Vertex{add_scaled(add_scaled({0, 0, 0, 1}, outward, major), normal, minor), normal};
    });
}

void add_square(Model& model, const Vector& normal, const Vector& right, double distance, double side, uint32_t cells) {
    const Vector center = add_scaled({0, 0, 0, 1}, normal, distance);
    add_patch(model, cells, cells, [&](double u, double v) {
        return Vertex{add_scaled(add_scaled(center, right, (u - 0.5) * side), cross(right, normal), (v - 0.5) * side),
                      normal};
    });
}

void add_cube(Model& model) {
    for (const double sign : {1.0, -1.0}) {
        add_square(model, {0, 0, sign}, {sign, 0, 0}, 0.65, 1.3, 1);
        add_square(model, {sign, 0, 0}, {0, 0, -sign}, 0.65, 1.3, 1);
        add_square(model, {0, sign, 0}, {1, 0, 0}, 0.65, 1.3, 1);
    }
}

const Vector Vertex::*member_named(std::string_view name) {
    if (name == "position") return &Vertex::position;
    if (name == "normal") return &Vertex::normal;
    if (name == "uv") return &Vertex::uv;
    if (name == "tangent") return &Vertex::tangent;
    return name == "color" ? &Vertex::color : nullptr;
}

}  // namespace

Model built_in_model(std::string_view name) {
    choose("--mesh", name, {"sphere", "cube", "plane", "torus", "FILE.obj"});
    Model model;
    if (name == "sphere") add_revolution(model, 0, 1, kTurn / 2);
    if (name == "torus") add_revolution(model, 0.75, 0.3, kTurn);
    if (name == "plane") add_square(model, {0, 1, 0}, {1, 0, 0}, 0, 1.8, 64);
    if (name == "cube") add_cube(model);
    complete_frames(model);
    return model;
}

void complete_frames(Model& model) {
    std::vector<Vector> face_normals(model.vertices.size());
    for (size_t i = 0; i < model.indices.size(); i += 3) {
        const Vertex& a = model.vertices[model.indices[i]];
        const Vertex& b = model.vertices[model.indices[i + 1]];
        const Vertex& c = model.vertices[model.indices[i + 2]];
        const Vector to_b = add_scaled(b.position, a.position, -1);
        const Vector to_c = add_scaled(c.position, a.position, -1);
        const Vector uv_b = add_scaled(b.uv, a.uv, -1);
        const Vector uv_c = add_scaled(c.uv, a.uv, -1);
        const Vector along_u = add_scaled(add_scaled({}, to_b, uv_c[1]), to_c, -uv_b[1]);
        for (size_t corner = i; corner < i + 3; ++corner) {
            const uint32_t index = model.indices[corner];
            face_normals[index] = add_scaled(face_normals[index], cross(to_b, to_c), 1);
            Vector& tangent = model.vertices[index].tangent;
            tangent = add_scaled(tangent, along_u, std::copysign(1.0, cross(uv_b, uv_c)[2]));
        }
    }
    for (size_t i = 0; i < model.vertices.size(); ++i) {
        Vertex& vertex = model.vertices[i];
        vertex.normal = normalize_or(vertex.normal, normalize_or(face_normals[i], {0, 1, 0, 0}));
        const Vector any_tangent = normalize_or(cross({0, 1, 0, 1}, vertex.normal), {1, 0, 0, 1});
        vertex.tangent =
            normalize_or(add_scaled(vertex.tangent, vertex.normal, -dot(vertex.tangent, vertex.normal)), any_tangent);
    }
}

Mesh feed_inputs(const Model& model, const reflect::EntryPoint& entry) {
    Mesh mesh{.vertex_count = size32(model.vertices), .indices = model.indices};
    for (const reflect::Varying& input : entry.inputs) {
        const auto member = member_named(std::string_view(input.name).substr(input.name.rfind('.') + 1));
        const reflect::Type& type = entry.types[input.type];
        const reflect::Type& lane = type.kind == ir::TypeKind::Vector ? entry.types[type.element] : type;
        if (member == nullptr || lane.kind != ir::TypeKind::Float) continue;
        Bytes& bytes = mesh.attributes[input.name] = Bytes(type.size * model.vertices.size());
        const uint64_t lanes = type.size / lane.size;
        for (uint64_t i = 0; i < lanes * model.vertices.size(); ++i) {
            const double value = (model.vertices[i / lanes].*member)[i % lanes];
            store_float(&bytes[i * lane.size], lane.size, value);
        }
    }
    return mesh;
}

std::optional<Bytes> feed_triangles(List<Model> models, List<reflect::Type> types, uint32_t buffer) {
    if (types[buffer].kind != ir::TypeKind::UnsizedArray) return std::nullopt;
    const reflect::Type& triangle = types[types[buffer].element];
    if (triangle.kind != ir::TypeKind::Array || triangle.count != 3) return std::nullopt;
    const reflect::Type& corner = types[triangle.element];
    if (corner.kind != ir::TypeKind::Struct) return std::nullopt;
    Bytes bytes;
    for (const Model& model : models) {
        for (const uint32_t index : model.indices) {
            bytes.resize(bytes.size() + triangle.stride);
            for (const reflect::Type::Member& field : corner.members) {
                const auto member = member_named(field.name);
                const reflect::Type& type = types[field.type];
                if (member == nullptr || type.kind != ir::TypeKind::Vector) continue;
                if (types[type.element].kind != ir::TypeKind::Float) continue;
                uint8_t* const start = &bytes[bytes.size() - triangle.stride + field.offset];
                for (uint32_t lane = 0; lane < type.count; ++lane) {
                    store_float(start + lane * type.stride, type.stride, (model.vertices[index].*member)[lane]);
                }
            }
        }
    }
    return bytes;
}

}  // namespace umber::cli
