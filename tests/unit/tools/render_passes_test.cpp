// `umber render` in several passes and from several files, and the checks between stages.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::ElementsAre;

class Passes : public Sandbox {
protected:
    Passes() {
        write("sheet.umb", R"(
            struct Sheet { depth: f32, right: f32, color: vec4 }
            #[vertex] fn vs(#[vertex_index] i: u32, sheet: Push<Sheet>) -> vec4 {
                vec4([vec2(sheet.right, -9.0), vec2(sheet.right, 9.0), vec2(-9.0, 0.0)][i], sheet.depth, 1.0)
            }
            #[fragment] fn fs(sheet: Push<Sheet>) -> vec4 { sheet.color })");
        write("vertex.umb", R"(struct Out { #[position] clip: vec4, shade: f32 }
            #[vertex] fn main(#[vertex_index] i: u32, shade: Uniform<f32>) -> Out {
                Out { clip: vec4(uvec2(i & 1, i >> 1) as vec2 * 4.0 - 1.0, 0.0, 1.0), shade: *shade }
            })");
        write("fits.umb", "#[fragment] fn main(shade: f32) -> vec4 { vec4(shade) }");
        write("misfit.umb", "#[fragment] fn main(shade: vec2) -> vec4 { shade.xyxy }");
    }

    std::vector<float> floats(const std::string& name) const { return values_of<float>(read(name)); }
};

TEST_F(Passes, OneDrawGoesOnFromAnother) {
    for (const std::string device : {"render", "umber render --device cpu"}) {
        const std::string draw = device + " sheet.umb --size 2x1";
        succeed(draw + " --set sheet=0.25,0,1,0,0,1 -o near.npy --depth-out depth.npy");
        succeed(draw +
                " --set sheet=0.5,1,0,2,0,1 --over near.npy --depth-in depth.npy --blend add -o both.bin"
                " --depth-out depth.bin");
        EXPECT_THAT(floats("both.bin"), ElementsAre(1, 0, 0, 1, 0, 2, 0, 2)) << device;
        EXPECT_THAT(floats("depth.bin"), ElementsAre(0.25, 0.5)) << device;
        succeed(draw + " --set sheet.depth=0.75 --depth-only --depth-out depth.bin");
        EXPECT_THAT(floats("depth.bin"), ElementsAre(0.75, 1)) << device;
    }
    const std::string draw = "render sheet.umb -o a.png ";
    fail(draw + "--over near.npy", 2, {"2x1x1", "512x512x1"});
    fail(draw + "--over near.npy --size 2x1 --samples 4", 2, {"one sample"});
    fail(draw + "--depth-out d.npy --samples 4", 2, {"`--samples`"});
    fail(draw + "--depth-out d.npy --depth-test off", 2, {"no depth buffer"});
    EXPECT_FALSE(exists("a.png"));
}

TEST_F(Passes, ExtensionsMayBeInCapitals) {
    const std::string draw = "umber render --device cpu sheet.umb --size 2x1 --set sheet=0.25,0,1,0,0,1 ";
    succeed(draw + "-o a.png");
    succeed(draw + "-o B.PNG");
    EXPECT_EQ(read("B.PNG"), read("a.png"));
    succeed(draw + "-o A.NPY");
    succeed(draw + "--over A.NPY --blend add -o TWICE.BIN");
    EXPECT_THAT(floats("TWICE.BIN"), ElementsAre(2, 0, 0, 2, 0, 0, 0, 1));
}

TEST_F(Passes, NameMistakesInTheState) {
    const std::string draw = "render sheet.umb -o a.png --size 4x4 ";
    fail(draw + "--blend 1,src9", 2, {"`--blend`", "`1-src-alpha`"});
    fail(draw + "--blend 1,src1", 2, {"`#[second_source]`"});
    fail(draw + "--viewport 2,0,3,1", 2, {"within the target"});
    fail(draw + "--samples 3", 2, {"power of two"});
    fail(draw + "--views 2 --layers 2", 2, {"not both"});
    fail(draw + "--topology points", 2, {"`#[point_size]`"});
    fail(draw + "--range 0,3,0,1,5", 2, {"base vertex"});
    fail(draw + "--range 0,3 --instances 2", 2, {"not both"});
    fail("umber " + draw + "--wireframe --device cpu", 2, {"wireframes", "`--device vulkan`"});
}

TEST_F(Passes, StagesOfTwoFilesAreCheckedAgainstEachOther) {
    succeed("render vertex.umb fits.umb --size 1x1 --set shade=0.5 -o a.bin");
    EXPECT_THAT(floats("a.bin"), ElementsAre(0.5, 0.5, 0.5, 0.5));
    succeed("umber check --link fits.umb vertex.umb");
    succeed("umber check misfit.umb vertex.umb");
    for (const std::string command : {"umber check --link", "render -o a.png"}) {
        fail(command + " vertex.umb misfit.umb", 1,
             {"E3010", "misfit.umb:1:", "takes `shade: vec2`", "vertex.umb:2:", "gives `result.shade: f32`"});
    }
    fail("umber check --link vertex.umb fits.umb misfit.umb", 1, {"both fragment shaders"});
    write("clash.umb", "#[fragment] fn main(t: Texture2d) -> vec4 { t.load(uvec2(0), 0) }");
    fail("umber check --link vertex.umb clash.umb", 1, {"`shade`", "`t`", "set 0, binding 0"});
}

TEST_F(Passes, AFragmentShadersModesAreReflectedAndVerified) {
    write("modes.umb", R"(
        struct Two { color: vec4, #[second_source] factor: vec4 }
        #[fragment(early_tests)] fn early(#[sample_index] _index: u32) -> Two { Two { color: vec4(1.0), factor: vec4(0.5) } }
        #[fragment] #[frag_depth(less)] fn near() -> f32 { 0.0 })");
    const auto reflection = [&](const std::string& entry) {
        return succeed("umber build modes.umb -o /dev/null --reflect - --entry " + entry);
    };
    using testing::AllOf, testing::HasSubstr, testing::Not;
    EXPECT_THAT(reflection("early"), AllOf(HasSubstr(R"("early_tests": true)"), HasSubstr(R"("per_sample": true)"),
                                           HasSubstr(R"("second_source": true)"), HasSubstr("dualSrcBlend")));
    EXPECT_THAT(reflection("near"), AllOf(HasSubstr(R"("depth_bound": "less")"), Not(HasSubstr("per_sample"))));

    succeed("umber build modes.umb -o modes.uir");
    const auto edited = [](const std::string& edit) {
        return "sed '" + edit + "' modes.uir >a.uir; umber check a.uir";
    };
    fail(edited("s/location(0) second_source/location(1) second_source/"), 1, {"E3006", "at location 0"});
    fail(edited("s/ second_source/ invariant/"), 1, {"E3006", "`invariant`"});
    fail(edited("s/ second_source/ less/"), 1, {"E3006", "has a bound"});
}

TEST_F(Passes, AFileNamedForAStageTakesNoOther) {
    fail("umber build vertex.umb -o a.frag", 2, {"`a.frag` is named for a fragment shader", "`.vert`"});
    fail("umber build sheet.umb --entry fs -o a.vert.spv", 2, {"`fs` is a fragment shader"});
    EXPECT_FALSE(exists("a.frag") || exists("a.vert.spv"));
    succeed("umber build vertex.umb -o a.vert && umber build sheet.umb --entry fs -o a.frag.spv");
}

}  // namespace
}  // namespace umber::test
