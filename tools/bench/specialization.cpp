#include "tools/bench/specialization.h"

#include <algorithm>

#include "ir/support/format.h"

namespace umber::bench {
namespace {

using Fields = std::vector<std::pair<std::string, std::string>>;

/// Gives every material the same layers, and fixes the kinds of light. Their colours and places stay free.
Fields material_and_lights(std::initializer_list<std::string_view> layers, std::initializer_list<int> lights) {
    constexpr int kMaterials = 6;
    Fields fields{{"scene.light_count", std::to_string(lights.size())}};
    int light = 0;
    for (const int shape : lights)
        fields.emplace_back(format("scene.lights[{}].shape.tag", light++), std::to_string(shape));
    for (int material = 0; material < kMaterials; ++material) {
        for (const std::string_view layer :
             {"parallax", "film", "translucency", "sheen", "coat", "detail", "transmission", "rim"}) {
            const bool is_there = std::find(layers.begin(), layers.end(), layer) != layers.end();
            fields.emplace_back(format("materials[{}].{}.tag", material, layer), is_there ? "1" : "0");
        }
    }
    return fields;
}

}  // namespace

std::vector<Twin> specializations_of(const std::vector<Twin>& twins) {
    std::vector<Twin> variants;
    for (const Twin& twin : twins) {
        const auto add = [&](std::string_view name, Fields fields) {
            variants.push_back(twin);
            variants.back().name = format("{}: {}", twin.name, name);
            variants.back().baked_fields = std::move(fields);
        };
        if (twin.name == "uber_material.frag") {
            add("plain, under the sun", material_and_lights({}, {0}));
            add("coated, under three lights", material_and_lights({"parallax", "coat"}, {0, 1, 2}));
            add("only the exposure", {{"camera.exposure", "0.9"}});
        } else if (twin.name == "post_stack.frag") {
            add("one tone map", {{"grade.tone_maps", "Hable(2.5), Hable(2.5), Hable(2.5), Hable(2.5)"}});
        }
    }
    return variants;
}

}  // namespace umber::bench
