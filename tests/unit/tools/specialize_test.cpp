// `--specialize` from the command. The conformance cases in `specialize/` test what it makes of a shader.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using SpecializeFlag = Sandbox;

TEST_F(SpecializeFlag, BakesAFieldOfSourceOrIrOnEachDevice) {
    write("sum.umb", R"(struct Params { count: u32, step: u32 }
#[compute(1)]
fn sum(out: &mut u32, params: Push<Params>) { for i in 0..params.count { *out += i * params.step; } })");
    succeed("umber build sum.umb -o sum.uir");
    const std::string flags = " --set params=100,10 --specialize params.count=4 --print out";
    for (const std::string start : {"run sum.umb", "run sum.uir", "umber run sum.umb --device cpu"}) {
        EXPECT_EQ(succeed(start + flags), "out = 60\n") << start;
    }
    EXPECT_THAT(read("sum.uir"), testing::HasSubstr("loop"));
    EXPECT_THAT(succeed("umber build sum.uir --specialize params.count=4 --target ir -o -"),
                testing::Not(testing::HasSubstr("loop")));

    fail("umber build sum.umb --specialize params.count", 2, {"`--specialize` does not take"});
    fail("umber build sum.umb --specialize params.total=1", 2, {"E4301", "it has `count`, `step`"});
    write("read.umb", "#[compute(1)] fn read(out: &mut u32, from: Push<Ptr<u32>>) { *out = from.read(); }");
    fail("umber build read.umb --specialize 'from=&out'", 2, {"E4301", "`&out` has no address yet"});
    EXPECT_FALSE(exists("sum.spv"));
    succeed("umber build sum.umb");
    fail("run sum.spv --specialize params.count=4", 2, {"does not apply to SPIR-V"});
}

TEST_F(SpecializeFlag, BakesAFieldIntoWhicheverStagesOfADrawHaveIt) {
    write("vs.umb", R"(struct Corner { #[position] p: vec4, red: f32 }
#[vertex] fn vs(#[vertex_index] i: u32, #[bind(0, 1)] red: Uniform<f32>) -> Corner {
    Corner { p: vec4((i & 1) as f32 * 4.0 - 1.0, (i >> 1) as f32 * 4.0 - 1.0, 0.0, 1.0), red: *red }
})");
    write("fs.umb", "#[fragment] fn fs(red: f32, rest: Push<vec2>) -> vec4 { vec4(red, rest.x, rest.y, 1.0) }");
    write("both.umb", read("vs.umb") + read("fs.umb"));
    const std::string flags = " --vertices 3 --size 1x1 -o out.png --set rest=0,1 --specialize rest.x=1";
    for (const std::string start : {"render both.umb", "umber render both.umb --device cpu", "render vs.umb fs.umb",
                                    "render both.umb --entry vs --entry fs"}) {
        succeed(start + flags);
        EXPECT_THAT(read_png("out.png", 1), testing::ElementsAre(0xffffff00)) << start;
        succeed(start + flags + " --specialize red=1 --specialize rest.y=0");
        EXPECT_THAT(read_png("out.png", 1), testing::ElementsAre(0xff00ffff)) << start;
        fail(start + flags + " --specialize blue=1", 2, {"E4301", "`blue`"});
    }
}

}  // namespace
}  // namespace umber::test
