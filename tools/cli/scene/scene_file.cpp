#include "tools/cli/scene/scene_file.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>

#include "ir/support/format.h"
#include "tools/cli/failure.h"
#include "tools/lib/list_words.h"
#include "tools/lib/toml_reader.h"

namespace umber::cli {
namespace {

constexpr int64_t kSceneFormat = 1;

Model read_mesh(const std::string& name, const std::filesystem::path& folder, const ReadFile& read) {
    if (name.find_first_of("./") == std::string::npos) return built_in_model(name);
    const std::string path = folder / name;
    return read_obj(path, read(path));
}

Scene::Geometry geometry_of(const Model& mesh) {
    Scene::Geometry geometry{.indices = mesh.indices};
    for (const Model::Vertex& vertex : mesh.vertices) {
        const auto at = [&](size_t axis) { return static_cast<float>(vertex.position[axis]); };
        geometry.positions.push_back({at(0), at(1), at(2)});
    }
    return geometry;
}

class SceneReader {
public:
    SceneReader(const std::string& path, const ReadFile& read) : path_(path), read_(read) {}

    SceneFile run() {
        const std::string text = read_(path_);
        const toml::parse_result parsed = toml::parse(text);
        if (!parsed) fail(parsed.error().source(), std::string(parsed.error().description()));
        const toml::table& top = parsed.table();
        if (!top.contains("format")) fail(top.source(), format("a scene starts with `format = {}`", kSceneFormat));
        if (top["format"].value_exact<int64_t>() != kSceneFormat) {
            fail(top.get("format")->source(), format("this version of Umber reads only format {}", kSceneFormat));
        }
        check_keys(top,
                   {"format", "recursion", "models", "instances", "generation", "misses", "hit_groups", "callables"});
        Trace& pipeline = file_.pipeline;
        if (const toml::node* depth = top.get("recursion")) pipeline.recursion = whole(*depth, UINT32_MAX);
        if (const toml::node* generation = top.get("generation")) pipeline.generation = record(*generation);
        for (const toml::node* each : list(top.get("misses"))) pipeline.misses.push_back(record(*each));
        for (const toml::node* each : list(top.get("callables"))) pipeline.callables.push_back(record(*each));
        for (const toml::node* each : list(top.get("hit_groups"))) {
            pipeline.hit_groups.push_back(record(*each));
            add_name(group_names_, each->is_table() ? table(*each).get("name") : nullptr);
        }
        for (const toml::node* each : list(top.get("models"))) add_model(table(*each));
        for (const toml::node* each : list(top.get("instances"))) add_instance(table(*each));
        return std::move(file_);
    }

private:
    [[noreturn]] void fail(const toml::source_region& where, const std::string& reason) const {
        throw bad_file(path_, format("line {}: {}", std::max(where.begin.line, 1U), reason));
    }

    void check_keys(const toml::table& fields, std::initializer_list<std::string_view> known) const {
        for (const auto& [key, value] : fields) {
            if (std::ranges::count(known, key.str()) != 0) continue;
            fail(key.source(), format("`{}` is not one of {}", key.str(), list_words(known)));
        }
    }

    const toml::table& table(const toml::node& node) const {
        if (!node.is_table()) fail(node.source(), "expected a table");
        return *node.as_table();
    }

    std::vector<const toml::node*> list(const toml::node* node) const {
        std::vector<const toml::node*> items;
        if (node == nullptr) return items;
        if (!node->is_array()) fail(node->source(), "expected an array");
        for (const toml::node& item : *node->as_array()) items.push_back(&item);
        return items;
    }

    std::string text(const toml::node& node) const {
        if (!node.is_string()) fail(node.source(), "expected a string");
        return node.as_string()->get();
    }

    uint32_t whole(const toml::node& node, uint32_t most) const {
        const int64_t value = node.value_exact<int64_t>().value_or(-1);
        if (value < 0 || value > most) fail(node.source(), format("expected a whole number from 0 to {}", most));
        return static_cast<uint32_t>(value);
    }

    bool flag(const toml::node* node, bool usual) const {
        if (node != nullptr && !node->is_boolean()) fail(node->source(), "expected `true` or `false`");
        return node != nullptr ? node->as_boolean()->get() : usual;
    }

    float number(const toml::node& node) const {
        const double value = node.is_number() ? node.value_or(0.0) : NAN;
        if (!(std::abs(value) <= std::numeric_limits<float>::max())) fail(node.source(), "expected a finite number");
        return static_cast<float>(value);
    }

    /// One number stands for three.
    Scene::Point point(const toml::node* node, float usual = 0) const {
        if (node != nullptr && node->is_number()) usual = number(*node);
        if (node == nullptr || node->is_number()) return {usual, usual, usual};
        const std::vector<const toml::node*> parts = list(node);
        if (parts.size() != 3) fail(node->source(), "expected three numbers");
        return {number(*parts[0]), number(*parts[1]), number(*parts[2])};
    }

    void add_name(std::vector<std::string>& names, const toml::node* name) const {
        if (name != nullptr && std::ranges::count(names, text(*name)) != 0) {
            fail(name->source(), format("the name `{}` is taken", text(*name)));
        }
        names.push_back(name != nullptr ? text(*name) : "");
    }

    /// By its name or its place.
    uint32_t find(const toml::node& node, const std::vector<std::string>& names, std::string_view kind) const {
        if (!node.is_string()) return whole(node, UINT32_MAX);
        const auto found = std::ranges::find(names, text(node));
        if (found == names.end()) fail(node.source(), format("there is no {} `{}`", kind, text(node)));
        return static_cast<uint32_t>(found - names.begin());
    }

    ShaderRecord record(const toml::node& node) const {
        if (node.is_string()) return {{text(node)}};
        const toml::table& fields = table(node);
        check_keys(fields, {"name", "shaders", "set"});
        ShaderRecord result;
        for (const toml::node* shader : list(fields.get("shaders"))) result.shaders.push_back(text(*shader));
        for (const toml::node* setting : list(fields.get("set"))) result.settings.push_back(text(*setting));
        return result;
    }

    void add_model(const toml::table& fields) {
        check_keys(fields, {"name", "mesh", "triangles", "boxes", "opaque"});
        if (int{fields.contains("mesh")} + int{fields.contains("triangles")} + int{fields.contains("boxes")} != 1) {
            fail(fields.source(), "a model has one of `mesh`, `triangles` and `boxes`");
        }
        add_name(model_names_, fields.get("name"));
        const auto corners = [&](const toml::node* shape, size_t count) {
            std::vector<const toml::node*> all = list(shape);
            if (all.size() != count) fail(shape->source(), format("expected {} points", count));
            return all;
        };
        Model mesh;
        if (const toml::node* name = fields.get("mesh")) {
            mesh = read_mesh(text(*name), std::filesystem::path(path_).parent_path(), read_);
        }
        for (const toml::node* triangle : list(fields.get("triangles"))) {
            for (const toml::node* corner : corners(triangle, 3)) {
                const auto [x, y, z] = point(corner);
                mesh.indices.push_back(size32(mesh.vertices));
                mesh.vertices.push_back({{x, y, z, 1}});
            }
        }
        if (fields.contains("triangles")) complete_frames(mesh);
        Scene::Geometry geometry = geometry_of(mesh);
        for (const toml::node* box : list(fields.get("boxes"))) {
            const std::vector<const toml::node*> ends = corners(box, 2);
            geometry.boxes.push_back({point(ends[0]), point(ends[1])});
        }
        geometry.is_opaque = flag(fields.get("opaque"), true);
        file_.scene.models.push_back({{std::move(geometry)}});
        first_triangles_.push_back(mesh.indices.empty() ? 0 : triangles_);
        triangles_ += size32(mesh.indices) / 3;
        if (!mesh.indices.empty()) file_.meshes.push_back(std::move(mesh));
    }

    void add_instance(const toml::table& fields) {
        check_keys(fields, {"model", "scale", "rotate", "translate", "hit_group", "custom_index", "mask", "two_sided"});
        const toml::node* model = fields.get("model");
        if (model == nullptr) fail(fields.source(), "an instance needs a `model`");
        Scene::Instance instance{.model = find(*model, model_names_, "model")};
        if (instance.model >= model_names_.size())
            fail(model->source(), format("there is no model {}", instance.model));
        instance.custom_index = first_triangles_[instance.model];
        if (const toml::node* index = fields.get("custom_index")) instance.custom_index = whole(*index, 0xffffff);
        if (const toml::node* group = fields.get("hit_group"))
            instance.hit_group = find(*group, group_names_, "hit group");
        if (const toml::node* mask = fields.get("mask")) instance.mask = static_cast<uint8_t>(whole(*mask, UINT8_MAX));
        instance.is_two_sided = flag(fields.get("two_sided"), false);

        const Scene::Point scale = point(fields.get("scale"), 1), degrees = point(fields.get("rotate"));
        const Scene::Point offset = point(fields.get("translate"));
        auto& rows = instance.transform;
        for (size_t axis = 0; axis < 3; ++axis) rows[axis][axis] = scale[axis];
        for (size_t axis = 0; axis < 3; ++axis) {
            const float angle = degrees[axis] * std::numbers::pi_v<float> / 180;
            for (size_t column = 0; column < 3; ++column) {
                float &a = rows[(axis + 1) % 3][column], &b = rows[(axis + 2) % 3][column];
                std::tie(a, b) =
                    std::pair(a * std::cos(angle) - b * std::sin(angle), a * std::sin(angle) + b * std::cos(angle));
            }
            rows[axis][3] = offset[axis];
        }
        file_.scene.instances.push_back(instance);
    }

    const std::string& path_;
    const ReadFile& read_;
    SceneFile file_;
    std::vector<std::string> model_names_;
    std::vector<std::string> group_names_;
    std::vector<uint32_t> first_triangles_;  ///< Of each model, among those of all.
    uint32_t triangles_ = 0;
};

}  // namespace

SceneFile read_scene(const std::string& name, const ReadFile& read) {
    if (name.ends_with(".toml")) return SceneReader(name, read).run();
    SceneFile file{.meshes = {read_mesh(name, {}, read)}};
    file.scene.models.push_back({{geometry_of(file.meshes[0])}});
    file.scene.instances.emplace_back();
    return file;
}

}  // namespace umber::cli
