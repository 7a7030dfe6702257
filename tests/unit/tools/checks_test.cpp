// `--checks debug` from the command, and its buffer as docs/checks.md tells an engine to read it.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using DebugChecks = Sandbox;

constexpr const char* kShift = R"(#[compute(4)]
fn shift(#[global_id] id: uvec3, data: &[u32], out: &mut [u32]) {
    if id.x == data[0] { panic!("hello"); }
    out[id.x] = data[id.x + 1];
})";

TEST_F(DebugChecks, FailARunAtTheFaultyLine) {
    write("a.umb", kShift);
    const std::string run = "run a.umb --out out=out.bin:16 --print out --set data=9,2,3,4";
    fail(run + " --checks debug", 1, {"E5001", "index 4 is out of range", "a.umb:4:17", "invocation (3, 0, 0)"});
    EXPECT_FALSE(exists("out.bin"));
    EXPECT_EQ(succeed(run + ",5 --checks debug"), "out = [2, 3, 4, 5]\n");
    EXPECT_EQ(succeed(run + " --checks=safe"), "out = [2, 3, 4, 0]\n");
}

TEST_F(DebugChecks, PrintEveryKindOfScalarAndCheckIr) {
    write("a.uir", R"(uir 1
global @data: [u32] storage bind(0, 0)
global @id: u32 input builtin(local_index)
fn @main() {
    %i: u32 = load @id
    %p: *u32 = element @data, %i
    %x: u32 = load %p
    print %x, true, -2i8, 0x100000001u64, 0.5f32, 1.5f64, "{u32} {bool} {i8} {u64} {f32} {f64}"
}
entry compute main = @main size(2u32, 1u32, 1u32)
)");
    const Outcome outcome = shell("run a.uir --checks debug --set data=7");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "7 true -2 4294967297 0.5 1.5\n0 true -2 4294967297 0.5 1.5\n");
    EXPECT_THAT(outcome.err, HasSubstr("a.uir:6"));
    EXPECT_THAT(succeed("run a.uir --checks debug --set data=7,8 --groups 30000 | tail -1"),
                HasSubstr("(1746 more lines did not fit"));
}

TEST_F(DebugChecks, TellApartTheSitesOfStagesThatAreCompiledSeparately) {
    write("a.umb", R"(#[vertex] fn vs(#[vertex_index] i: u32) -> vec4 {
    assert!(i != 2, "in the vertex shader");
    vec4((i / 2) as f32 * 4.0 - 1.0, (i % 2) as f32 * 4.0 - 1.0, 0.0, 1.0)
}
#[fragment] fn fs(#[frag_coord] at: vec4) -> vec4 { vec4((1 / at.x as u32) as f32) })");
    fail("render a.umb --entry vs --entry fs --size 1x1 -o a.png --checks debug --error-format short", 1,
         {"a.umb:2:5: error[E5003]", "in the vertex shader", "a.umb:5:59: error[E5002]: division by zero"});
}

TEST_F(DebugChecks, WriteTheDocumentedBufferAndTable) {
    write("a.umb", kShift);
    succeed("umber build a.umb --checks debug --report-binding 2,7 --report-table a.json -o a.spvasm");
    EXPECT_THAT(read("a.spvasm"), HasSubstr("Binding 7"));
    const std::string table = succeed("tr -d ' \\n' < a.json");
    EXPECT_THAT(table, testing::StartsWith(R"({"version":1,"set":2,"binding":7,"sites":[{"kind":"index",)"));
    EXPECT_THAT(table, HasSubstr(R"(},{"kind":"assert","file":"a.umb","line":3,"column":26,"template":"hello"},)"));

    // The IR of a debug build has no table, so its buffer is one like any other.
    succeed("umber build a.umb --checks debug -o a.uir");
    const auto words_of = [&](const std::string& bytes) {
        succeed("run a.uir --set data=1,2,3,4 --out out=out.bin:16 --out umber::reports=r.bin:" + bytes);
        return values_of<uint32_t>(read("r.bin"));
    };
    EXPECT_THAT(words_of("84"), ElementsAre(1, 16, 0, 0, 6, 1, 2, 1, 0, 0, 10, 2, 2, 3, 0, 0, 4, 0, 4, 0, 0));
    EXPECT_THAT(words_of("48"), ElementsAre(1, 16, 1, 0, 6, 1, 2, 1, 0, 0, 0, 0));
    EXPECT_THAT(words_of("16"), ElementsAre(1, 0, 2, 0));
    EXPECT_THAT(words_of("8"), ElementsAre(0, 0));
}

TEST_F(DebugChecks, SayWhatDidNotFit) {
    write("a.umb", kShift);
    fail("run a.umb --checks debug --set data=9 --out out=out.bin:4 --groups 60000", 1,
         {"a.umb:4", "E5020", "did not fit"});
}

TEST_F(DebugChecks, RefuseBadRequests) {
    write("a.umb", "#[compute(1)] fn f(#[bind(0, 255)] out: &mut u32) { *out = 1; }");
    fail("umber check a.umb --checks debug", 1, {"E3120", "--report-binding"});
    succeed("umber check a.umb --checks debug --report-binding 1,0");
    fail("umber build a.umb --checks all", 2, {"safe"});
    fail("umber build a.umb --report-binding 1", 2, {"a set and a binding"});
    fail("umber build a.umb --report-table a.json", 2, {"--checks debug"});
}

}  // namespace
}  // namespace umber::test
