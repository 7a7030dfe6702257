// `umber run --device cpu`.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

class CpuDevice : public Sandbox {
protected:
    /// Gives the command that runs a kernel of eight invocations, whose body is on line 3.
    std::string command_for(const std::string& body) const {
        write("k.umb", "#[compute(8)]\nfn k(#[local_index] lane: u32, out: &mut [u32; 8]) {\n" + body + "\n}\n");
        return "umber run k.umb --device cpu ";
    }
};

TEST_F(CpuDevice, NeedsNoDriverAndTakesASubgroupSize) {
    const std::string command = command_for("out[lane] = std::subgroup::sum(lane);") + "--print out";
    const std::string no_driver = "export VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json; ";
    EXPECT_EQ(succeed(no_driver + command), "out = [28, 28, 28, 28, 28, 28, 28, 28]\n");
    EXPECT_EQ(succeed(command + " --subgroup-size 4"), "out = [6, 6, 6, 6, 22, 22, 22, 22]\n");
    fail(no_driver + "umber run k.umb", 2, {"--device cpu"});
}

TEST_F(CpuDevice, FailsWithAReportAndSavesNothing) {
    fail(command_for("out[lane + 1] = 1;") + "--out out=out.bin", 1, {"E5001", "k.umb:3:1", "invocation (7, 0, 0)"});
    EXPECT_FALSE(exists("out.bin"));
    fail(command_for("out[0] = lane;") + "--error-format short", 1, {"k.umb:3:1: error[E5004]: data race on `out[0]`"});
    fail(command_for("while out[lane] == 0 {}") + "--step-limit 1000", 1, {"E5007", "k.umb:3:1"});
    const std::string nan = command_for("out[lane] = (0.0 / lane as f32) as u32;");
    succeed(nan);
    fail(nan + "--report-nan", 1, {"E5008", "NaN"});
}

TEST_F(CpuDevice, RefusesWrongFlags) {
    const std::string command = command_for("out[lane] = 1;");
    fail(command + "--subgroup-size 12", 2, {"`--subgroup-size` does not take `12`"});
    fail(command + "--step-limit 0", 2, {"`--step-limit` does not take `0`"});
    fail(command + "--step-limit 99999999999999999999", 2, {"--step-limit"});
    fail(command + "--validation-layers", 2, {"needs `--device vulkan`"});
    fail("umber run k.umb --subgroup-size 8", 2, {"needs `--device cpu`"});
}

}  // namespace
}  // namespace umber::test
