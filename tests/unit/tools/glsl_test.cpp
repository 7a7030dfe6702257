// The GLSL targets as a user meets them. The conformance cases check what the text computes.
#include <algorithm>

#include "backends/cross/features.h"
#include "backends/opengl/opengl.h"
#include "ir/support/format.h"
#include "tests/unit/tools/sandbox.h"
#include "tools/lib/runner.h"

namespace umber::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Glsl = Sandbox;

CompileResult compile(const std::string& text, Target target, const cross::Options& options = {},
                      const std::string& entry = "") {
    return Compiler().compile({"a.umb", text}, {.entry = entry, .target = target, .text = options});
}

/// `NAME INDEX SYMBOL [SAMPLER]` for each slot.
std::vector<std::string> slots_of(const CompileResult& program) {
    std::vector<std::string> slots;
    EXPECT_TRUE(program.ok()) << program.rendered;
    for (const reflect::Resource& resource : program.outputs.at(0).entry_points.at(0).resources) {
        for (const reflect::Slot& slot : resource.slots) {
            slots.push_back(format("{} {} {}{}{}", resource.name, slot.index, slot.symbol,
                                   slot.sampler.empty() ? "" : " ", slot.sampler));
        }
    }
    return slots;
}

constexpr const char* kStages = R"(
    struct Varyings { #[position] clip: vec4, uv: vec2 }
    struct Material { normals: Texture2d, albedo: Texture2d, soft: Sampler, sharp: Sampler, tint: Uniform<vec4> }
    #[vertex]
    fn vs(uv: vec2, #[set(2)] camera: Uniform<mat4>, #[set(3)] heights: Sampled<Texture2d>) -> Varyings {
        Varyings { clip: *camera * heights.sample_level(uv, 0.0), uv }
    }
    #[fragment]
    fn fs(v: Varyings, #[set(1)] m: Material, input: Push<f32>) -> vec4 {
        m.albedo.sample(m.soft, v.uv) * m.albedo.sample(m.sharp, v.uv) * *m.tint * *input
    })";

TEST_F(Glsl, ReadsLikeTheSource) {
    write("a.umb", R"(
        struct Light { position: vec3, power: f32 }
        fn falloff(light: Light, point: vec3) -> f32 {
            let offset = light.position - point;
            if light.power < 0.1 { return 0.0; }
            light.power / dot(offset, offset)
        }
        #[compute(1)]
        fn shade(lights: &[Light], point: Uniform<vec3>, out: &mut f32) {
            let mut total = 0.0;
            for index in 0..8 {
                if index == 3 { continue; }
                total += falloff(lights[index], *point);
            }
            *out = total;
        })");
    EXPECT_THAT(succeed("umber build a.umb --target glsl -o -"),
                AllOf(HasSubstr("float falloff(Light light, vec3 point"), HasSubstr("vec3 offset = light.position - "),
                      HasSubstr("if (light.power < 0.1)"), HasSubstr("return 0.0;"),
                      HasSubstr("for (uint index = 0u; index < 8u; index++)"), HasSubstr("total += falloff("),
                      HasSubstr("} out_;"), Not(HasSubstr("bool")), Not(HasSubstr("switch"))));
}

TEST_F(Glsl, AnIteratorBecomesACountedLoop) {
    write("a.umb", R"(
        #[compute(1)]
        fn copy(from: &[f32], to: &mut [f32]) { for (i, x) in from.iter().enumerate() { to[i] = *x; } })");
    EXPECT_THAT(succeed("umber build a.umb --target glsl -o -"),
                AllOf(HasSubstr("for (uint i = 0u; "), Not(HasSubstr("struct"))));
}

TEST_F(Glsl, NamesFilesByStageAndChoosesVersions) {
    write("a.umb", kStages);
    EXPECT_EQ(succeed("umber build a.umb --target glsl-es --out-dir d && ls d && head -qn1 d/*"),
              "a.fs.frag\na.vs.vert\n#version 300 es\n#version 300 es\n");
    EXPECT_EQ(succeed("umber build a.umb --entry fs --glsl-version 410 -o a.frag && head -n1 a.frag"),
              "#version 410\n");
    fail("umber build a.umb -o a.glsl", 2, {"several entry points", "--entry"});
    fail("umber build a.umb --target glsl-es --glsl-version 450", 2, {"`310`"});
    fail("umber build a.umb --flip-y", 2, {"--flip-y"});
    fail("umber build a.umb --target glsl --slot camera", 2, {"NAME=INDEX"});

    write("b.umb", "#[vertex] fn vs(at: vec4) -> vec4 { at } #[fragment] fn fs(color: &vec4) -> vec4 { *color }");
    EXPECT_EQ(succeed("umber build b.umb --target glsl-es --out-dir e && head -qn1 e/*"),
              "#version 310 es\n#version 310 es\n");
}

TEST(GlslSlots, AgreeBetweenStagesThatAreCompiledApart) {
    EXPECT_THAT(slots_of(compile(kStages, Target::Glsl, {}, "vs")),
                ElementsAre("camera 1 camera_block", "heights 16 heights_vs"));
    EXPECT_THAT(slots_of(compile(kStages, Target::Glsl, {}, "fs")),
                ElementsAre("m.albedo 1 m_albedo m.soft", "m.albedo 2 m_albedo_m_sharp m.sharp",
                            "m.tint 0 m_tint_block", "input 2 input_block"));
}

TEST(GlslSlots, CanBeOverridden) {
    const cross::Options options{.slots = {{"camera", 0}, {"m.albedo", 7}, {"m.albedo+m.sharp", 0}}};
    const CompileResult program = compile(kStages, Target::Glsl, options, "fs");
    EXPECT_THAT(slots_of(program), ElementsAre("m.albedo 7 m_albedo m.soft", "m.albedo 0 m_albedo_m_sharp m.sharp",
                                               "m.tint 1 m_tint_block", "input 2 input_block"));
    EXPECT_THAT(program.outputs.at(0).text, HasSubstr("layout(binding = 7) uniform sampler2D m_albedo;"));
    EXPECT_THAT(compile(kStages, Target::GlslVulkan, {.slots = {{"camera", 5, 4}}}, "vs").outputs.at(0).text,
                HasSubstr("layout(set = 4, binding = 5, std140) uniform camera_block"));

    for (const cross::Options& bad :
         {cross::Options{.slots = {{"lens", 0}}}, cross::Options{.slots = {{"camera", 0, 1}}},
          cross::Options{.slots = {{"m.tint", 3}, {"input", 3}}}}) {
        EXPECT_THAT(compile(kStages, Target::Glsl, bad).rendered, HasSubstr("E3302"));
    }
}

TEST(GlslSlots, ResourcesOfOneNameInTwoStagesStayApart) {
    const std::string source = R"(
        #[vertex] fn vs(p: Uniform<vec4>) -> vec4 { *p }
        #[fragment] fn fs(p: Uniform<f32>) -> f32 { *p })";
    EXPECT_THAT(slots_of(compile(source, Target::Glsl, {}, "vs")), ElementsAre("p 0 p_0_block"));
    EXPECT_THAT(slots_of(compile(source, Target::Glsl, {}, "fs")), ElementsAre("p 1 p_1_block"));
}

TEST(GlslClipSpace, FollowsItsFlags) {
    std::unique_ptr<device::Device> device;
    try {
        device = opengl::open_device(opengl::Api::OpenGl);
    } catch (const device::Error& error) {
        GTEST_SKIP() << error.what();
    }
    Runner runner(std::move(device));
    const auto depths = [&](const cross::Options& options) {
        const CompileResult program = compile(R"(
            #[vertex] fn vs(#[vertex_index] i: u32) -> vec4 {
                vec4([vec2(-3.0, 0.0), vec2(3.0, 0.0), vec2(0.0, -3.0)][i], 0.5, 1.0)
            }
            #[fragment] fn fs() -> vec4 { vec4(1.0) })",
                                              Target::Glsl, options);
        const RunResult result = runner.draw(
            program, {.state = {.width = 1, .height = 2, .depth_test = Comparison::Less}, .mesh = {.vertex_count = 3}});
        EXPECT_TRUE(result.ok()) << result.error;
        return values_of<float>(result.depth.value_or(Image()).texels);
    };
    EXPECT_THAT(depths({}), ElementsAre(0.75, 1));
    EXPECT_THAT(depths({.gl_depth_range = true}), ElementsAre(0.5, 1));
    EXPECT_THAT(depths({.flip_y = true, .gl_depth_range = true}), ElementsAre(1, 0.5));
}

TEST(GlslFeatures, WhatIsMissingIsAnErrorAtItsLine) {
    using enum cross::Feature;
    const auto fragment = [](std::string_view parameter, std::string_view body) {
        return format("#[fragment] fn f(k: Uniform<f32>,\n{}) -> f32 {{\n{} }}", parameter, body);
    };
    struct Case {
        cross::Feature feature;
        uint32_t line;
        std::string source;
    };
    const Case cases[] = {
        {Compute, 2, "\n#[compute(1)] fn f() {}"},
        {StorageBuffers, 2, fragment("b: &f32", "*b")},
        {StorageImages, 2, fragment("i: Image2d<Rgba8>", "i.load(uvec2(0)).x")},
        {Int64VectorArrays, 2, fragment("u: Uniform<[vec<i64, 2>; 2]>", "u[1].y as f32")},
        {Float64, 3, fragment("", "(*k as f64 * 0.1) as f32")},
        {Atomics64, 3, fragment("a: &Atomic<u64>", "a.fetch_add(1) as f32")},
        {FloatAtomics, 3, fragment("a: &Atomic<f32>", "a.fetch_add(1.0)")},
        {OrderedAtomics, 3, fragment("a: &Atomic<u32>", "a.load_acquire() as f32")},
        {Pointers, 3, fragment("p: Uniform<Ptr<f32>>", "p[1]")},
        {AliasedBuffers, 2, fragment("a: &f32, #[alias(a)] b: &u32", "*a + *b as f32")},
        {Subgroups, 3, fragment("", "std::subgroup::sum(*k)")},
        {Demote, 3, fragment("", "demote(); 1.0")},
        {Textures1d, 2, fragment("t: Texture1d", "t.size(0) as f32")},
        {CubeArrays, 2, fragment("t: TextureCubeArray", "t.size(0).x as f32")},
        {TextureLevels, 3, fragment("t: Texture2d", "t.levels() as f32")},
        {NoPerspective, 2, fragment("#[noperspective] x: f32", "x")},
        {SampleShading, 2, fragment("#[sample] x: f32", "x")},
        {ExtendedFormats, 2, fragment("i: Image2d<Rg8>", "i.load(uvec2(0)).x")},
        {ReadWriteImages, 3, fragment("i: Image2d<Rgba8>", "i.store(uvec2(0), i.load(uvec2(1))); 1.0")},
        {ComparisonLevels, 3, fragment("t: Sampled<DepthTextureCube>", "t.sample_compare_level(vec3(1.0), 0.5, *k)")},
        {MixedComparisons, 3,
         fragment("t: Sampled<DepthTexture2d>", "t.sample_compare(vec2(0.0), t.sample(vec2(0.0)).x)")},
        {Precise, 3, "#[precise] " + fragment("", "*k * *k + 1.0")},
        {NestedArrays, 2, fragment("u: Uniform<[[f32; 2]; 2]>", "u[1][1]")},
        {ArrayAttributes, 2, "#[vertex] fn f(\nx: [vec4; 2]) -> vec4 { x[1] }"},
        {ComputedGroupSize, 2, "#[spec(0)] const N: u32 = 4;\n#[compute(2 * N)] fn f() {}"},
    };
    for (const Case& wrong : cases) {
        const std::string_view feature = cross::kFeatureTable[static_cast<size_t>(wrong.feature)].text;
        const CompileResult result = compile(wrong.source, Target::GlslEs, {.glsl_version = 300});
        const auto found = std::ranges::find_if(result.messages, [&](const Message& message) {
            return message.code == "E3301" && message.text.ends_with(feature) &&
                   message.text.find("`glsl-es`") != std::string::npos;
        });
        EXPECT_TRUE(found != result.messages.end() && found->primary.place.line == wrong.line) << feature << '\n'
                                                                                               << result.rendered;
    }
}

TEST(GlslFeatures, VulkanCopiesButDoesNotPassASpecializedArray) {
    const std::string start =
        "#[spec(0)] const N: u32 = 4; fn first(a: [u32; N]) -> u32 { a[0] }\n"
        "#[compute(1)] fn k(x: &mut u32) { let mut a = [1; N]; a[*x] = 2; *x = ";
    EXPECT_TRUE(compile(start + "a[0]; }", Target::GlslVulkan).ok());
    EXPECT_THAT(compile(start + "first(a); }", Target::GlslVulkan).rendered, HasSubstr("length is specialized"));
}

TEST_F(Glsl, TheManualHasTheTableOfFeatures) {
    const std::string manual = succeed("cat '" UMBER_SOURCE_DIR "/docs/targets.md'");
    for (const cross::FeatureInfo& feature : cross::kFeatureTable) {
        std::string row = format("| {} |", feature.text);
        for (size_t language = 0; language < feature.first_version.size(); ++language) {
            const uint32_t version = feature.first_version[language];
            row += version == cross::kAll  ? " yes |"
                   : version == cross::kNo ? " no |"
                   : version >= 100        ? format(" {} |", version)
                                           : format(" {}.{} |", version / 10, version % 10);
        }
        EXPECT_NE(manual.find(row), manual.npos) << row;
    }
}

TEST(GlslLimits, ALongFunctionIsTranslatedOrRefused) {
    const auto with_ifs = [](uint32_t count) {
        std::string source = "#[compute(1)] fn f(x: &mut [u32]) {";
        for (uint32_t index = 0; index < count; ++index) source += format("if x[0] > {0} {{ x[{0}] = 1; }}\n", index);
        return Compiler().compile({"a.umb", source + "}"}, {.target = Target::Glsl, .optimize = false});
    };
    EXPECT_TRUE(with_ifs(7900).ok());
    EXPECT_THAT(with_ifs(8100).rendered, HasSubstr("E3303"));
}

}  // namespace
}  // namespace umber::test
