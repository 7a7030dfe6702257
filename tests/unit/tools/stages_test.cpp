// The command with tessellation, geometry, task and mesh shaders. What they draw is for tests/conformance/stages/.
#include <nlohmann/json.hpp>

#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

class Stages : public Sandbox {
protected:
    Stages() {
        write("patches.umb", R"(
            struct Patch { levels: QuadLevels, shade: f32 }
            #[option] const SIZE: u32 = 4;
            #[vertex] fn vs() -> vec4 { vec4(0.0) }
            #[tess_control(vertices = 1)] fn control(patch: [vec4; SIZE]) -> (vec4, Patch) {
                (patch[0], Patch { levels: QuadLevels::splat(1.0), shade: 1.0 })
            }
            #[tess_eval(quads, clockwise)] fn evaluate([point]: [vec4; 1], patch: Patch) -> vec4 { point * patch.shade }
            #[fragment] fn fs() -> vec4 { vec4(1.0) })");
        write("stream.umb", R"(
            #[vertex] fn vs() -> vec4 { vec4(0.0) }
            #[geometry(invocations = 2)] fn gs(ends: [vec4; 2], out: &mut PointStream<vec4, 3>) { out.emit(ends[0]); }
            #[fragment] fn fs() -> vec4 { vec4(1.0) })");
        write("mesh.umb", R"(
            #[task(2)] fn ts(#[task_payload] work: &mut uvec2) -> u32 { *work = uvec2(0); std::subgroup::sum(1u32) }
            #[mesh(4, 2)] fn ms(#[task_payload] work: &uvec2, out: LineMesh<vec4, 8, 5, f32>) { out.allocate(work.x, 0); }
            #[fragment] fn fs(#[per_primitive] shade: f32) -> vec4 { vec4(shade) })");
    }

    nlohmann::json reflect(const std::string& source) const {
        succeed("umber build " + source + " --out-dir out --validate --reflect out.json");
        return nlohmann::json::parse(read("out.json"));
    }

    static void expect_keys(const nlohmann::json& object, std::string_view expected) {
        const nlohmann::json wanted = nlohmann::json::parse(expected);
        for (const auto& item : wanted.items()) EXPECT_EQ(object.at(item.key()), item.value()) << item.key();
    }
};

TEST_F(Stages, AreReflected) {
    const nlohmann::json patches = reflect("patches.umb")["entry_points"];
    expect_keys(patches[1], R"({"stage": "tess_control", "input_vertices": 4, "output_vertices": 1})");
    expect_keys(patches[2], R"({"domain": "quads", "spacing": "equal", "winding": "clockwise"})");
    expect_keys(patches[2]["inputs"][0], R"({"name": "patch.shade", "location": 0, "rate": "per_patch"})");
    expect_keys(patches[2]["vulkan"], R"({"features": ["tessellationShader"]})");

    expect_keys(
        reflect("stream.umb")["entry_points"][1],
        R"({"input_primitive": "lines", "output_primitive": "points", "output_vertices": 3, "invocations": 2})");

    const nlohmann::json meshes = reflect("mesh.umb");
    const nlohmann::json &task = meshes["entry_points"][0], &mesh = meshes["entry_points"][1];
    expect_keys(task["vulkan"], R"({"version": "1.2", "features": ["taskShader"], "extensions": ["VK_EXT_mesh_shader"],
                                    "subgroup_stages": ["VK_SHADER_STAGE_TASK_BIT_EXT"]})");
    expect_keys(mesh, R"({"workgroup_size": [4, 2, 1], "output_vertices": 8, "output_primitives": 5})");
    expect_keys(meshes["types"][mesh["task_payload"].get<size_t>()], R"({"name": "uvec2"})");
}

TEST_F(Stages, AMeshGivesEachPrimitiveAShadingRate) {
    write("rates.umb", R"(
        struct Face { #[shading_rate] rate: ShadingRate }
        #[mesh(1)] fn ms(out: LineMesh<vec4, 2, 1, Face>) {
            out.allocate(2, 1).set_primitive(0, Face { rate: ShadingRate::Pixels2x2 });
        })");
    EXPECT_THAT(reflect("rates.umb")["entry_points"][0]["vulkan"]["features"].get<std::vector<std::string>>(),
                testing::UnorderedElementsAre("meshShader", "primitiveFragmentShadingRate",
                                              "primitiveFragmentShadingRateMeshShader"));
    EXPECT_THAT(succeed("umber build rates.umb --target spirv-asm --validate -o -"),
                testing::HasSubstr("BuiltIn PrimitiveShadingRateKHR"));
}

TEST_F(Stages, AreTextOnlyForVulkan) {
    for (const std::string source : {"patches.umb", "stream.umb", "mesh.umb"}) {
        succeed("umber build " + source + " --target glsl-vulkan --out-dir out");
        for (const char* target : {"glsl", "glsl-es", "hlsl", "msl"})
            fail("umber check " + source + " --target " + target, 1, {"E3301", source + ":"});
    }
    for (const char* file :
         {"patches.control.tesc", "patches.evaluate.tese", "stream.gs.geom", "mesh.ts.task", "mesh.ms.mesh"})
        EXPECT_TRUE(exists(std::string("out/") + file)) << file;
    fail("umber check mesh.umb --entry fs --target hlsl", 1, {"E3301", "task and mesh shaders"});
}

TEST_F(Stages, NameWhatDoesNotFitTheDraw) {
    const std::string render = "render -o a.png --size 1x1 ";
    fail(render + "patches.umb --mesh cube", 2, {"`control` takes 4 vertices at a time"});
    fail(render + "patches.umb --vertices 4 --topology lines", 2, {"`control` takes patches of 4 vertices"});
    fail(render + "patches.umb --vertices 4 --groups 2", 2, {"`--groups` starts task or mesh shaders"});
    fail("umber " + render + "patches.umb --vertices 4 --device cpu", 2, {"the interpreter", "tessellation"});
    fail(render + "patches.umb --vertices 100 -D SIZE=100", 2, {"vertices in a patch"});
    fail(render + "stream.umb --vertices 2 --topology points", 2, {"`gs` takes primitives of 2 vertices"});
    fail(render + "stream.umb --vertices 2", 2, {"`gs` makes points", "#[point_size]"});
    fail(render + "stream.umb --vertices 2 --entry vs --topology patches", 2, {"only tessellation shaders"});
    EXPECT_FALSE(exists("a.png"));
}

}  // namespace
}  // namespace umber::test
