// Scenes and ray-tracing pipelines, from the command.
#include <algorithm>
#include <cmath>

#include "backends/vulkan/device_features.h"
#include "tests/harness/newer_driver.h"
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

/// Looks down the z axis through a grid of 16 by 16 points.
constexpr std::string_view kDepthQuery = R"(
use std::ray::Ray;
struct Corner { position: vec3 }
#[compute(16, 16)]
fn depth(#[local_id] id: uvec3, #[local_index] i: u32, scene: AccelerationStructure, triangles: &[[Corner; 3]],
         out: &mut [vec2]) {
    let ray = Ray::new(vec3(id.xy as vec2 * 0.251 - 1.9, 5.0), vec3(0.0, 0.0, -1.0));
    let Some(hit) = scene.closest_triangle(ray) else { return };
    let [a, b, c] = triangles[hit.primitive.custom_index + hit.primitive.primitive_id];
    let point = hit.primitive.object_to_world * vec4(hit.interpolate(a.position, b.position, c.position), 1.0);
    out[i] = vec2(if hit.front_facing { hit.t } else { -hit.t }, point.z);
})";

/// A cube 2.6 across with its top at z = 2.3, and a triangle that is turned to face away, at z = 3 where x, y < 0.
constexpr std::string_view kTwoModels = R"(format = 1
models = [{ name = "cube", mesh = "cube" }, { name = "flap", triangles = [[0, [0, -9, 0], [0, 0, 9]]] }]
instances = [{ model = "cube", scale = 2, translate = [0, 0, 1] },
             { model = 1, rotate = [0, -90, 0], scale = [1, 1, 1], translate = [0, 0, 3] }]
)";

constexpr std::string_view kPipeline = R"(
use std::ray::{report_hit, Ray, Route, Verdict};
#[ray_generation]
fn start(#[launch_id] id: uvec3, scene: AccelerationStructure, out: &mut [u32]) {
    scene.trace(Ray::new(vec3(id.x as f32 * 3.0, 0.1, 5.0), vec3(0.0, 0.0, -1.0)), Route::default(), &mut out[id.x]);
}
#[closest_hit] fn paint(#[shader_record] color: &u32, #[payload] out: &mut u32) { *out = *color; }
#[closest_hit] fn round(#[hit_attributes] normal: vec3, #[payload] out: &mut u32) { *out = normal.z as u32; }
#[any_hit] fn count(#[payload] seen: &mut f32) -> Verdict { *seen += 1.0; Verdict::Accept }
#[intersection] fn shape() { report_hit(5.0, 0, vec3(0.0, 0.0, 8.0)); }
#[miss] fn sky(#[payload] out: &mut u32) { *out = 1; }
)";

constexpr std::string_view kPipelineScene = R"(format = 1
models = [{ mesh = "cube" }, { boxes = [[-1, 1]] }]
instances = [{ model = 0 }, { model = 1, hit_group = 1, translate = [3, 0, 0] }]
)";

class Rays : public Sandbox {
protected:
    Rays() {
        write("depth.umb", kDepthQuery);
        write("two.toml", kTwoModels);
        write("pipeline.umb", kPipeline);
    }

    void expect_two_models(const std::string& command) const {
        succeed(command + " depth.umb --in scene=two.toml --out out=out.bin:2048");
        const std::vector<float> out = values_of<float>(read("out.bin"));
        ASSERT_EQ(out.size(), 512U);
        for (size_t i = 0; i < 256; ++i) {
            const size_t row = i / 16;
            const double x = static_cast<double>(i % 16) * 0.251 - 1.9, y = static_cast<double>(row) * 0.251 - 1.9;
            const bool meets_flap = x < 0 && y < 0, meets_cube = std::max(std::abs(x), std::abs(y)) < 1.3;
            EXPECT_NEAR(out[2 * i], meets_flap ? -2 : meets_cube ? 2.7 : 0, 1e-4) << x << ", " << y;
            EXPECT_NEAR(out[2 * i + 1], meets_flap ? 3 : meets_cube ? 2.3 : 0, 1e-4) << x << ", " << y;
        }
    }

    std::string trace_with(std::string_view hit_groups, std::string_view flags) const {
        write("pipeline.toml", std::string(kPipelineScene) + std::string(hit_groups));
        return "umber trace pipeline.umb --size 3 --in scene=pipeline.toml --out out=out.bin:12 " + std::string(flags);
    }
};
using NewerDriverRays = harness::OnNewerDriver<Rays>;

constexpr std::string_view kGoodGroups =
    R"(hit_groups = [{ shaders = ["paint"], set = ["color=7"] }, { shaders = ["shape", "round"] }])";

TEST_F(Rays, TheInterpreterQueriesASceneFile) { expect_two_models("umber run --device cpu"); }

TEST_F(NewerDriverRays, VulkanQueriesASceneFile) { expect_two_models("run"); }

TEST_F(NewerDriverRays, TheInterpreterAgreesOnAMesh) {
    write("ring.toml",
          "format = 1\nmodels = [{ mesh = 'torus' }]\n"
          "instances = [{ model = 0, scale = [2, 3, 1.5], rotate = [70, 20, 10], translate = [0, 0, 4.9] }]");
    succeed(
        "run depth.umb --in scene=ring.toml --out out=vulkan.bin:2048\n"
        "umber run --device cpu depth.umb --in scene=ring.toml --out out=cpu.bin:2048");
    const std::vector<float> vulkan = values_of<float>(read("vulkan.bin"));
    EXPECT_LT(std::ranges::count(vulkan, 0.0F), 300);
    EXPECT_THAT(values_of<float>(read("cpu.bin")), testing::Pointwise(testing::FloatNear(1e-3F), vulkan));
}

TEST_F(NewerDriverRays, ASceneFileHoldsTheShaderBindingTable) {
    succeed(trace_with(kGoodGroups, "--validate --validation-layers"));
    EXPECT_EQ(values_of<uint32_t>(read("out.bin")), (std::vector<uint32_t>{7, 8, 1}));
    fail(trace_with(std::string(kGoodGroups) + "\nrecursion = 1000", ""), 2, {"nested traces is 1000"});
    fail(trace_with(std::string(kGoodGroups) + "\nrecursion = 0", ""), 2, {"too low"});
}

TEST_F(Rays, ATableThatCannotWorkIsRefused) {
    const std::pair<std::string_view, std::string> mistakes[] = {
        {kGoodGroups, "cannot run ray-tracing shaders"},
        {"", "the hit groups must be listed"},
        {R"(hit_groups = ["paint"])", "uses hit group 1, but the table has only 1"},
        {R"(hit_groups = ["paint", "paint"])", "no intersection shader, for boxes"},
        {R"(hit_groups = ["round", "shape"])", "takes `vec3` as its attributes, but a triangle gives `vec2`"},
        {R"(hit_groups = [{ shaders = ["paint", "count"] }])", "the payload of `paint` is `u32`, but that of `count`"},
        {R"(hit_groups = [{ shaders = ["paint", "round"] }])", "cannot share a record"},
        {R"(hit_groups = ["sky"])", "`sky` is not a closest-hit, any-hit or intersection shader"},
        {R"(hit_groups = [{ shaders = ["paint"], set = ["colour=1"] }])", "names no `#[shader_record]`"},
    };
    for (const auto& [groups, words] : mistakes) fail(trace_with(groups, "--device cpu"), 2, {words});
    EXPECT_FALSE(exists("out.bin"));
}

TEST_F(Rays, ABadSceneIsRefused) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"models = []", "starts with `format = 1`"},
        {"format = 2\nlights = []", "line 1: this version of Umber reads only format 1"},
        {"format = 1\nmodels = [", "line 2"},
        {"format = 1\n\nlights = []", "line 3: `lights` is not one of"},
        {"format = 1\nmodels = [{ mesh = 'cube', boxes = [] }]", "one of `mesh`, `triangles` and `boxes`"},
        {"format = 1\nmodels = [{ mesh = 'lost.obj' }]", "lost.obj"},
        {"format = 1\nmodels = [{ boxes = [[1, 0]] }]", "ends before it starts"},
        {"format = 1\nmodels = [{ boxes = [[0, nan]] }]", "a finite number"},
        {"format = 1\nmodels = [{ triangles = [] }]", "either triangles or boxes"},
        {"format = 1\ninstances = [{ model = 'cube' }]", "there is no model `cube`"},
        {"format = 1\nmodels = [{ mesh = 'cube' }]\ninstances = [{ model = 0, scale = 0 }]", "has no inverse"},
        {"format = 1\nmodels = [{ mesh = 'cube' }]\ninstances = [{ model = 0, mask = 256 }]", "from 0 to 255"},
    };
    const std::string command = "umber run --device cpu depth.umb --out out=out.bin:2048 ";
    for (const auto& [text, words] : mistakes) {
        write("bad.toml", text);
        fail(command + "--in scene=bad.toml", 2, {words});
    }
    fail(command, 2, {"the acceleration structure `scene` was not given"});
    fail(command + "--in scene=cube --out scene=scene.bin", 2, {"cannot change"});
}

TEST_F(Rays, OnlyVulkanGlslHasThem) {
    fail("umber build depth.umb --target hlsl -o -", 1, {"E3301", "does not have ray queries", "depth.umb:5"});
    fail("umber build pipeline.umb --entry sky --target msl -o -", 1, {"does not have ray-tracing shaders"});
    fail("umber build pipeline.umb --target-env vulkan1.1 -o out.spv", 1, {"vulkan1.2", "pipeline.umb:"});
}

// A device may shorten `gl_RayTmaxEXT` at each report. lavapipe does not show that, so this reads the text.
TEST_F(Rays, TheRaysEndIsReadBeforeAnyReport) {
    write("end.umb", R"(
        #[allow(unused_mut)]
        #[intersection] fn shape(#[ray_t_max] t_max: f32, out: &mut f32) {
            let mut before = t_max;
            std::ray::report_hit(1.0, 0, ());
            *out = before;
        })");
    const std::string text = succeed("umber build end.umb --target glsl-vulkan -o -");
    ASSERT_THAT(text, testing::HasSubstr("reportIntersectionEXT"));
    EXPECT_LT(text.rfind("gl_RayTmaxEXT"), text.find("reportIntersectionEXT"));
}

TEST_F(Rays, ReflectionAndHostTypesDescribeThem) {
    write("record.umb",
          "struct Material { shine: f32, color: vec3 }\n"
          "#[closest_hit] fn hit(#[shader_record] material: &Material, #[payload] out: &mut vec3) {\n"
          "    *out = material.color;\n}");
    std::string json = succeed("umber build record.umb -o out.spv --reflect - --host-cpp host.h");
    std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
    for (const char* part : {R"("payload":{"name":"out")", R"("shader_record":{"name":"material")", R"("offset":16)",
                             "rayTracingPipeline", "VK_KHR_ray_tracing_pipeline", R"("version":"1.2")"}) {
        EXPECT_THAT(json, testing::HasSubstr(part));
    }
    EXPECT_THAT(read("host.h"), testing::HasSubstr("offsetof(Material, color) == 16"));
    EXPECT_THAT(succeed("umber build depth.umb -o out.spv --reflect -"), testing::HasSubstr("acceleration_structure"));
}

TEST(DeviceFeatures, TheLauncherKnowsAllThatAModuleCanNeed) {
    for (const spirv::FeatureInfo& row : spirv::kFeatureTable) {
        EXPECT_TRUE(row.vulkan_name.empty() || vulkan::is_known_feature(row.vulkan_name)) << row.vulkan_name;
    }
    EXPECT_FALSE(vulkan::is_known_feature("shaderTimeTravel"));
}

}  // namespace
}  // namespace umber::test
