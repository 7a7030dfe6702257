// What lowering makes of library calls and variables, and that it never costs an error or the calls that led to one.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Flattening : public Sandbox {
protected:
    std::string unoptimized_ir(const std::string& source) const {
        write("a.umb", source);
        succeed("umber build a.umb -O0 --target ir -o a.uir");
        return read("a.uir");
    }
};

TEST_F(Flattening, AnIteratorChainIsOneLoopWithoutOptimization) {
    const std::string ir = unoptimized_ir(R"(#[compute(1)]
fn main(input: &[u32], output: &mut u32) {
    let mut total = 1;
    for (i, x) in input.iter().map(|x| x * 2).enumerate() { total += i * x; }
    *output = total;
})");
    EXPECT_THAT(ir, HasSubstr("loop"));
    for (const char* leftover : {"call", "= var", "Option", "construct"}) EXPECT_THAT(ir, Not(HasSubstr(leftover)));
}

TEST_F(Flattening, ClosuresThatCallEachOtherTwiceStayLinear) {
    std::string source = "#[compute(1)]\nfn main(output: &mut u32) {\nlet f0 = |x: u32| x * x + 1;\n";
    for (int level = 1; level <= 40; ++level) {
        const std::string below = "f" + std::to_string(level - 1);
        source += "let f" + std::to_string(level) + " = |x: u32| " + below + "(" + below + "(x));\n";
    }
    EXPECT_LT(unoptimized_ir(source + "*output = f40(*output);\n}\n").size(), 40'000U);
}

TEST_F(Flattening, AnErrorInAClosureListsItsCalls) {
    write("a.umb",
          "#[compute(1)]\nfn main(output: &mut f32) {\n    *output = Some(*output).map_or(0.0, |x| fwidth(x));\n}\n");
    fail("umber build a.umb", 1, {"a.umb:3:45", "in this call to `map_or`"});
}

TEST_F(Flattening, MakesNoMisuseOfViewsLegal) {
    for (const std::string body : {
             "let pick = |left: bool| if left { a } else { b }; *out = pick(true)[0];",
             "let (mut p, mut q) = (a, b); std::mem::swap(&mut p, &mut q); *out = p[0];",
             "let mut it = a.iter(); it.next(); it = b.iter(); *out = *it.next().unwrap();",
             "let keep = |x: u32| &x; *out = *keep(a[0]);",
         }) {
        write("a.umb", "#[compute(1)]\nfn main(a: &[u32], b: &[u32], out: &mut u32) {\n" + body + "\n}\n");
        const Outcome checked = shell("umber check a.umb");
        EXPECT_THAT(checked.err, HasSubstr("view")) << body;
        for (const std::string level : {"-O0", "-O"}) EXPECT_EQ(shell("umber build a.umb " + level).err, checked.err);
    }
}

// `pick` keeps `main` from being flattened, so the closure ends up within the library's `map_or`.
TEST_F(Flattening, AClosureKeepsItsErrorsWithinTheLibrary) {
    write("a.umb", R"(#[compute(1)]
fn main(a: &[u32], out: &mut u32) {
    let pick = |first: bool| if first { &a[0] } else { &a[1] };
    *out = Some(*pick(a[2] > 0)).map_or(0, |x| x + [1u32, 2][5]);
})");
    fail("umber build a.umb", 1, {"a.umb:4:52", "out of range"});
}

TEST_F(Flattening, AMistakeInAFoldedBranchDoesNotDependOnTheLevel) {
    write("a.umb", "#[compute(1)]\nfn main() { let mut on = true; on = !on; if on { discard(); } }\n");
    EXPECT_EQ(shell("umber build a.umb -O0").err, shell("umber build a.umb -O").err);
    for (const std::string level : {"-O0", "-O"}) fail("umber build a.umb -g " + level, 1, {"E3104"});
}

TEST_F(Flattening, AMatchTooWideForOneSwitchBecomesTwo) {
    std::string source =
        "#[compute(1)]\nfn main(values: &mut [u32; 4]) {\nfor value in values { let mut hits = 0;\n*value = match "
        "*value {\n";
    for (int arm = 0; arm < 300; ++arm) {
        source += std::to_string(arm * 16) + "..=" + std::to_string(arm * 16 + 15) + " => { hits += 1000; " +
                  std::to_string(arm) + " }\n";
    }
    const std::string ir = unoptimized_ir(source + "_ => 777,\n} + hits; }\n}\n");
    EXPECT_NE(ir.find("switch"), ir.rfind("switch"));
    EXPECT_EQ(succeed("umber run a.uir --device cpu --set values=4095,4096,4799,4800 --print values"),
              "values = [1255, 1256, 1299, 777]\n");
}

}  // namespace
}  // namespace umber::test
