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
    EXPECT_FALSE(exists("sum.spv"));
    succeed("umber build sum.umb");
    fail("run sum.spv --specialize params.count=4", 2, {"does not apply to SPIR-V"});
}

}  // namespace
}  // namespace umber::test
