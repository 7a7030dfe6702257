#include "backends/device/trace_job.h"

#include <algorithm>
#include <cmath>

#include "backends/device/refuse.h"

namespace umber::device {
namespace {

constexpr uint32_t kInstanceNumbers = 1U << 24;

bool is_finite(const Scene::Point& point) {
    return std::ranges::all_of(point, [](float value) { return std::isfinite(value); });
}

/// What is wrong with a geometry, to follow "it". Empty if nothing is.
std::string_view flaw_of(const Scene::Geometry& geometry) {
    if (geometry.positions.empty() == geometry.boxes.empty()) return "must have either triangles or boxes";
    if ((geometry.indices.empty() ? geometry.positions.size() : geometry.indices.size()) % 3 != 0) {
        return "does not have three vertices for each triangle";
    }
    if (!geometry.indices.empty() && std::ranges::max(geometry.indices) >= geometry.positions.size()) {
        return "has an index past its last vertex";
    }
    if (!std::ranges::all_of(geometry.positions, is_finite)) return "has a vertex that is not finite";
    for (const auto& [min, max] : geometry.boxes) {
        if (!is_finite(min) || !is_finite(max)) return "has a box that is not finite";
        if (min[0] > max[0] || min[1] > max[1] || min[2] > max[2]) return "has a box that ends before it starts";
    }
    return "";
}

bool has_boxes(const Scene::Model& model) { return !model.geometries.front().boxes.empty(); }

/// A type of an entry point's.
struct Typed {
    const reflect::EntryPoint& entry;
    uint32_t index;

    const reflect::Type& type() const { return entry.types[index]; }
};

bool is_same_type(Typed first, Typed second) {
    const reflect::Type &a = first.type(), &b = second.type();
    if (a.kind != b.kind || a.name != b.name || a.members.size() != b.members.size()) return false;
    if (a.kind == ir::TypeKind::Array) return is_same_type({first.entry, a.element}, {second.entry, b.element});
    return std::ranges::equal(a.members, b.members, [&](const auto& left, const auto& right) {
        return is_same_type({first.entry, left.type}, {second.entry, right.type});
    });
}

void check_attributes(const reflect::EntryPoint& reader, const Shader* intersection, size_t group) {
    if (!reader.rays.hit_attributes) return;
    const Typed wanted{reader, reader.rays.hit_attributes->type};
    std::string given = "a triangle gives `vec2`";
    if (intersection == nullptr && wanted.type().name == "vec2") return;
    if (intersection != nullptr) {
        const reflect::EntryPoint& writer = *intersection->entry;
        const std::vector<uint32_t>& reported = writer.rays.reported;
        if (!reported.empty() && is_same_type(wanted, {writer, reported[0]})) return;
        given = format("`{}` reports {}", writer.name,
                       reported.empty() ? "none" : "`" + writer.types[reported[0]].name + "`");
    }
    refuse("in hit group {}, `{}` takes `{}` as its attributes, but {}", group, reader.name, wanted.type().name, given);
}

void check_hit_group(const TraceJob::Record& record, size_t group) {
    const Shader* closest = record.find(ir::Stage::ClosestHit);
    const Shader* any = record.find(ir::Stage::AnyHit);
    for (const Shader* reader : {closest, any}) {
        if (reader != nullptr) check_attributes(*reader->entry, record.find(ir::Stage::Intersection), group);
    }
    if (closest == nullptr || any == nullptr) return;
    const reflect::EntryPoint &first = *closest->entry, &second = *any->entry;
    if (!first.rays.payload || !second.rays.payload) return;
    const Typed a{first, first.rays.payload->type}, b{second, second.rays.payload->type};
    if (is_same_type(a, b)) return;
    refuse("in hit group {}, the payload of `{}` is `{}`, but that of `{}` is `{}`", group, first.name, a.type().name,
           second.name, b.type().name);
}

void check_instances(const Scene& scene, std::string_view name, List<TraceJob::Record> groups) {
    for (size_t i = 0; i < scene.instances.size(); ++i) {
        const Scene::Instance& instance = scene.instances[i];
        const std::string subject = format("instance {} of `{}` uses hit group {}", i, name, instance.hit_group);
        if (instance.hit_group >= groups.size()) refuse("{}, but the table has only {}", subject, groups.size());
        const TraceJob::Record& group = groups[instance.hit_group];
        const bool is_procedural = group.find(ir::Stage::Intersection) != nullptr;
        if (group.shaders.empty() || is_procedural == has_boxes(scene.models[instance.model])) continue;
        refuse("{}, which has {}", subject,
               is_procedural ? "an intersection shader, for triangles" : "no intersection shader, for boxes");
    }
}

}  // namespace

const Shader* TraceJob::Record::find(ir::Stage stage) const {
    const auto found = std::ranges::find(shaders, stage, [](const Shader& shader) { return shader.entry->stage; });
    return found != shaders.end() ? &*found : nullptr;
}

uint32_t primitive_count(const Scene::Geometry& geometry) {
    if (!geometry.boxes.empty()) return size32(geometry.boxes);
    return (geometry.indices.empty() ? size32(geometry.positions) : size32(geometry.indices)) / 3;
}

std::optional<std::array<std::array<double, 4>, 3>> world_to_object(const Scene::Instance& instance) {
    const auto at = [&](size_t row, size_t column) { return double{instance.transform[row % 3][column % 3]}; };
    const auto cofactor = [&](size_t row, size_t column) {
        return at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
    };
    const double determinant = at(0, 0) * cofactor(0, 0) + at(0, 1) * cofactor(0, 1) + at(0, 2) * cofactor(0, 2);
    if (determinant == 0) return std::nullopt;
    std::array<std::array<double, 4>, 3> inverse{};
    for (size_t to = 0; to < 3; ++to) {
        for (size_t from = 0; from < 3; ++from) {
            inverse[to][from] = cofactor(from, to) / determinant;
            inverse[to][3] -= inverse[to][from] * instance.transform[from][3];
        }
        if (!std::isfinite(inverse[to][3])) return std::nullopt;
    }
    return inverse;
}

void check_scene(const Scene& scene, std::string_view name) {
    for (size_t i = 0; i < scene.models.size(); ++i) {
        const Scene::Model& model = scene.models[i];
        if (model.geometries.empty()) refuse("model {} of `{}` has no geometry", i, name);
        for (const Scene::Geometry& geometry : model.geometries) {
            const std::string_view flaw = flaw_of(geometry);
            if (!flaw.empty()) refuse("a geometry of model {} of `{}` {}", i, name, flaw);
            if (geometry.boxes.empty() == has_boxes(model))
                refuse("model {} of `{}` mixes triangles and boxes", i, name);
        }
    }
    for (size_t i = 0; i < scene.instances.size(); ++i) {
        const Scene::Instance& instance = scene.instances[i];
        if (instance.model >= scene.models.size()) {
            refuse("instance {} of `{}` is of model {}, which does not exist", i, name, instance.model);
        }
        if (std::max(instance.custom_index, instance.hit_group) >= kInstanceNumbers) {
            refuse("instance {} of `{}` needs a custom index and a hit group below {}", i, name, kInstanceNumbers);
        }
        if (!world_to_object(instance)) refuse("the transform of instance {} of `{}` has no inverse", i, name);
    }
}

void check_trace(const TraceJob& job, const Resources& resources) {
    for (size_t group = 0; group < job.hit_groups.size(); ++group) check_hit_group(job.hit_groups[group], group);
    for (const Binding& binding : resources.bindings) {
        if (binding.scene != nullptr) check_instances(*binding.scene, binding.resource.name, job.hit_groups);
    }
}

}  // namespace umber::device
