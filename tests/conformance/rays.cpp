#include "tests/conformance/rays.h"

#include <algorithm>
#include <cstring>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"

namespace umber::conformance {
namespace {

using Words = std::vector<std::string>;

template <class T>
std::vector<T> read_floats_as(const std::string& text) {
    const Bytes bytes = parse_values("f32 " + text, "").bytes;
    if (bytes.size() % sizeof(T) != 0) throw harness::Failure(format("expected groups of {} numbers", sizeof(T) / 4));
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
}

uint32_t read_word(const Words& head, size_t index) {
    if (index >= head.size()) throw harness::Failure(format("a number must follow `{}`", head.back()));
    return static_cast<uint32_t>(load_bits(parse_values(head[index], "").bytes.data(), sizeof(uint32_t)));
}

void add_geometry(bool is_boxes, const Words& head, const std::string& body, Scene& scene) {
    const uint32_t model = read_word(head, 1);
    if (head.size() > 2 && head.back() != "judged") throw harness::Failure(format("unknown word `{}`", head.back()));
    scene.models.resize(std::max<size_t>(scene.models.size(), model + 1));
    Scene::Geometry& geometry = scene.models[model].geometries.emplace_back();
    geometry.is_opaque = head.size() == 2;
    if (is_boxes) {
        geometry.boxes = read_floats_as<Scene::Box>(body);
    } else {
        geometry.positions = read_floats_as<Scene::Point>(body);
    }
}

void add_scene_instance(const Words& head, const std::string& body, Scene& scene) {
    Scene::Instance instance{.model = read_word(head, 1)};
    for (size_t i = 2; i < head.size(); ++i) {
        if (head[i] == "two-sided") {
            instance.is_two_sided = true;
        } else if (head[i] == "index") {
            instance.custom_index = read_word(head, ++i);
        } else if (head[i] == "group") {
            instance.hit_group = read_word(head, ++i);
        } else if (head[i] == "mask") {
            instance.mask = static_cast<uint8_t>(read_word(head, ++i));
        } else {
            throw harness::Failure(format("unknown word `{}`", head[i]));
        }
    }
    if (!body.empty()) instance.transform = read_floats_as<decltype(instance.transform)>(body).front();
    scene.instances.push_back(instance);
}

}  // namespace

bool apply_ray_line(const std::string& keyword, const Words& head, const std::string& body, Run& run) {
    const auto record = [&] { return ShaderRecord{.shaders = head, .data = parse_values(body, "").bytes}; };
    if ((keyword == "triangles" || keyword == "boxes") && !head.empty()) {
        add_geometry(keyword == "boxes", head, body, run.arguments.scenes[head[0]]);
    } else if (keyword == "instance" && !head.empty()) {
        add_scene_instance(head, body, run.arguments.scenes[head[0]]);
    } else if (keyword == "generation") {
        run.trace.generation = record();
    } else if (keyword == "miss") {
        run.trace.misses.push_back(record());
    } else if (keyword == "hit-group") {
        run.trace.hit_groups.push_back(record());
    } else if (keyword == "callable") {
        run.trace.callables.push_back(record());
    } else {
        return false;
    }
    return true;
}

}  // namespace umber::conformance
