// `umber build --link`: varyings that no stage reads leave both sides of a draw.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using LinkedDraw = Sandbox;

constexpr std::string_view kWavyDraw = R"(
    #[option] const WAVY: bool = false;
    struct Varyings { #[position] clip: vec4, wave: f32, tint: vec3 }
    #[vertex]
    fn vs(#[vertex_index] i: u32) -> Varyings {
        let corner = vec2((i & 1) as f32, (i >> 1) as f32) * 4.0 - 1.0;
        Varyings { clip: vec4(corner, 0.0, 1.0), wave: sin(corner.x), tint: vec3(0.0, 1.0, 0.0) }
    }
    #[fragment]
    fn fs(v: Varyings) -> vec4 { vec4(v.tint, if WAVY { v.wave } else { 1.0 }) }
)";

TEST_F(LinkedDraw, LosesWhatNoStageReads) {
    write("draw.umb", kWavyDraw);
    const std::string build = "umber build draw.umb --validate --verify --target spirv-asm -o - --reflect draw.json ";
    for (const char* flags : {"", "--link -D WAVY", "--link -O0"}) {
        EXPECT_THAT(succeed(build + flags), AllOf(HasSubstr(" Sin "), HasSubstr("result_wave"))) << flags;
        EXPECT_THAT(read("draw.json"), AllOf(HasSubstr("result.wave"), HasSubstr("v.wave"))) << flags;
    }
    EXPECT_THAT(succeed(build + "--link"),
                AllOf(Not(HasSubstr(" Sin ")), Not(HasSubstr("wave")), HasSubstr("%result_tint Location 1"),
                      HasSubstr("%v_tint Location 1")));
    EXPECT_THAT(read("draw.json"), AllOf(Not(HasSubstr("wave")), HasSubstr("result.tint"), HasSubstr("v.tint")));
    EXPECT_THAT(succeed("umber build draw.umb --link --target hlsl --out-dir text && cat text/*"),
                AllOf(Not(HasSubstr("wave")), HasSubstr("tint")));

    succeed("umber build draw.umb --link -o linked.uir && render linked.uir --vertices 3 --size 2x1 -o linked.png");
    EXPECT_EQ(read_png("linked.png", 2), std::vector<uint32_t>(2, 0xff00ff00));
}

TEST_F(LinkedDraw, ReachesEachVariant) {
    write("draw.umb", kWavyDraw);
    write("all.toml", "format = 1\n[[shader]]\nsource = 'draw.umb'\noptions = { WAVY = [false, true] }\n");
    succeed("umber build --variants all.toml --link --target spirv-asm --out-dir out");
    EXPECT_THAT(read("out/all.0.spvasm"), Not(HasSubstr("wave")));
    EXPECT_THAT(read("out/all.1.spvasm"), HasSubstr("wave"));
}

TEST_F(LinkedDraw, MustBeOneDraw) {
    write("draw.umb", kWavyDraw);
    fail("umber build draw.umb --link --entry vs", 2, {"E4106", "two stages", "without `--entry`"});
    write("two.umb", std::string(kWavyDraw) + "#[fragment] fn waves(v: Varyings) -> f32 { v.wave }");
    fail("umber build two.umb --link", 1, {"E3010", "two.umb:11", "a fragment shader cannot follow a fragment shader"});
    write("apart.umb",
          "#[vertex] fn vs(p: vec4) -> vec4 { p }\n#[fragment] #[follows()] fn fs(uv: vec2) -> vec2 { uv }");
    succeed("umber build apart.umb");
    fail("umber build apart.umb --link", 1, {"E3010", "writes nothing"});
    EXPECT_FALSE(exists("draw.spv") || exists("two.spv"));
}

}  // namespace
}  // namespace umber::test
