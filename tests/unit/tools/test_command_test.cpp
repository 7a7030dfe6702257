// `umber test`.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class TestCommand : public Sandbox {
protected:
    /// Expects `status`, and each of `words` on standard output, which it gives.
    std::string report(const std::string& arguments, int status, const std::vector<std::string>& words) const {
        const Outcome outcome = shell("umber test " + arguments);
        EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome.out << outcome.err;
        for (const std::string& word : words) EXPECT_THAT(outcome.out, HasSubstr(word)) << arguments;
        return outcome.out;
    }
};

class OnEachDevice : public TestCommand, public testing::WithParamInterface<const char*> {
protected:
    static std::string flags() { return std::string(" --verify --error-format short --device ") + GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(, OnEachDevice, testing::Values("cpu", "vulkan --validate --validation-layers"),
                         [](const auto& info) { return info.index == 0 ? "cpu" : "vulkan"; });

TEST_P(OnEachDevice, ReportsEachTestAndTheTotals) {
    write("a.umb", R"(#[test] fn good() { println!("unseen"); assert!(1 < 2); }
#[test] #[ignore = "slow"] fn later() { panic!(); }
mod inner {
    #[test] fn bad() {
        println!("{} so far", 1.5);
        assert!(2 < 1);
    }
})");
    EXPECT_EQ(report("a.umb" + flags(), 1, {}), R"(running 3 tests in a.umb
test good ... ok
test inner::bad ... FAILED
test later ... ignored, slow

---- inner::bad (a.umb:4) ----
1.5 so far
a.umb:6:9: error[E5003]: assertion failed: 2 < 1

failures:
    inner::bad (a.umb:4)

1 ignored
1 passed, 1 failed
)");
    EXPECT_THAT(report("a.umb --filter good --show-output" + flags(), 0, {"unseen\n"}),
                EndsWith("\n1 passed, 0 failed\n"));
}

TEST_P(OnEachDevice, ShowsBothSides) {
    write("a.umb", R"(use std::hint::black_box as b;
#[derive(PartialEq)] struct Ray { origin: vec2, id: u8 }
#[derive(PartialEq)] enum Hit { Miss, At(f32), Edge { of: i64 } }
#[test] fn scalars() { assert_eq!(b(1) + 1, -3); }
#[test] fn vectors() { assert_ne!(b(uvec2(1, 2)), uvec2(1, 2), "in round {}", 7); }
#[test] fn matrices() { assert_eq!(b(mat2::IDENTITY), mat2::ZERO); }
#[test] fn arrays() { assert_eq!(b([(1, true), (2, false)]), [(1, true); 2]); }
#[test] fn slices() { let a = [1, 2, 3]; assert_eq!(a[b(1)..], a[..b(1)]); }
#[test] fn structs() { assert_eq!(b(Ray { origin: vec2(0.5), id: 1 }), Ray { origin: vec2(0.5), id: 2 }); }
#[test] fn enums() { assert_eq!(b([Hit::Miss, Hit::Edge { of: -1 }]), [Hit::Miss, Hit::At(2.0)]); }
#[test] fn close() { assert_approx_eq!(b(vec2(1.0, 2.0)), vec2(1.0, 2.25), 0.125); }
#[test] fn long() { assert_ne!(b([7; 70]), [7; 70]); }
#[test] fn panics() { if b(true) { unreachable!("state {}", b(4)); } })");
    report("a.umb" + flags(), 1,
           {"a.umb:4:24: error[E5003]: assertion failed: b(1) + 1 == -3 (left: 2, right: -3)\n",
            "assertion failed: in round 7 (left: uvec2(1, 2), right: uvec2(1, 2))\n",
            "(left: mat2(vec2(1.0, 0.0), vec2(0.0, 1.0)), right: mat2(vec2(0.0, 0.0), vec2(0.0, 0.0)))",
            "(left: [(1, true), (2, false)], right: [(1, true), (1, true)])", "(left: [2, 3], right: [1])",
            "(left: Ray { origin: vec2(0.5, 0.5), id: 1 }, right: Ray { origin: vec2(0.5, 0.5), id: 2 })",
            "(left: [Miss, Edge { of: -1 }], right: [Miss, At(2.0)])",
            "(left: vec2(1.0, 2.0), right: vec2(1.0, 2.25), tolerance: 0.125)", "7, 7, .. 6 more])",
            "entered unreachable code: state 4\n", "\n0 passed, 10 failed\n"});
}

TEST_P(OnEachDevice, PrintsWhatRustPrints) {
    const std::string core = UMBER_SOURCE_DIR "/tests/std/core/";
    report("'" + core + "fmt.umb' --show-output" + flags(), 0,
           {" ----\n" + read(core + "fmt.txt") + "\n1 passed, 0 failed\n"});
}

TEST_P(OnEachDevice, ExpectsPanics) {
    write("a.umb", R"(use std::hint::black_box as b;
#[test] #[should_panic] fn any() { assert!(b(false)); }
#[test] #[should_panic(expected = "at 3")] fn named() { panic!("stuck at {}", b(3)); }
#[test] #[should_panic] fn index() { b([1, 2][b(2)]); }
#[test] #[should_panic] fn calm() {}
#[test] #[should_panic(expected = "at 4")] fn other() { panic!("stuck at {}", b(3)); })");
    report("a.umb" + flags(), 1,
           {"any ... ok", "named ... ok", "index ... ok", "calm (a.umb:5) ----\nthe test should panic, but did not\n",
            "stuck at 3\nthe test panicked, but its message lacks \"at 4\"\n", "\n3 passed, 2 failed\n"});
}

TEST_P(OnEachDevice, RunsAWorkgroup) {
    write("a.umb", R"(#[test] #[compute(8)] fn group(#[local_index] i: u32) {
    shared tile: [u32; 8];
    tile[i] = i * 10;
    barrier();
    if i < 2 { println!("{}", tile[7 - i]); }
    assert!(i != 5, "lane {i}");
})");
    report("a.umb" + flags(), 1,
           {"invocation (0, 0, 0): 70\ninvocation (1, 0, 0): 60\na.umb:6:5: error[E5003]: assertion failed: lane 5\n"});
}

TEST_F(TestCommand, FailsOnWhatOnlyTheInterpreterFinds) {
    write("a.umb", R"(#[test] #[should_panic] #[compute(2)] fn races(#[local_index] i: u32) {
    shared cell: u32;
    cell = i;
}
#[test] fn spins() { while std::hint::black_box(true) {} }
#[test] #[compute(16)] fn lanes() { assert_eq!(std::subgroup::sum(1), 8); })");
    report("a.umb --step-limit 10000 --subgroup-size 8", 1,
           {"E5004", "not a panic that a test can expect", "E5007", "lanes ... ok", "1 passed, 2 failed"});
}

TEST_F(TestCommand, ChoosesTestsByName) {
    write("a.umb", "#[test] fn add() {} #[test] fn add_wide() {}\n#[test] #[ignore] fn sub() { panic!(); }");
    EXPECT_EQ(succeed("umber test a.umb --list"), "a.umb:1: add\na.umb:1: add_wide\na.umb:2: sub (ignored)\n");
    report("a.umb --filter add", 0, {"1 filtered out\n2 passed, 0 failed\n"});
    report("a.umb --filter add --exact", 0, {"test add ... ok\n", "2 filtered out\n1 passed"});
    report("a.umb --skip wide", 0, {"test add ... ok\n", "1 ignored\n1 filtered out\n1 passed"});
    report("a.umb --ignored", 1, {"2 filtered out\n0 passed, 1 failed"});
    report("a.umb --include-ignored", 1, {"\n2 passed, 1 failed"});
    EXPECT_EQ(succeed("umber test a.umb --filter none"), "3 filtered out\n0 passed, 0 failed\n");
    fail("umber test a.umb add", 2, {"cannot read `add`", "--filter add"});
}

TEST_F(TestCommand, RunsEachTestOfAPackageOnceAndNoneOfItsDependencies) {
    write("app/umber.toml", "[package]\nname = \"app\"\n[dependencies]\nfx = { path = \"../fx\" }\n");
    write("app/src/lib.umb", "pub mod shapes; pub const N: u32 = 2; #[test] fn uses() { assert_eq!(fx::A, 1); }");
    write("app/src/shapes.umb", "mod deep; #[cfg(test)] mod tests { #[test] fn n() { assert_eq!(crate::N, 2); } }");
    write("app/src/shapes/deep.umb", "#[test] fn down() {}");
    write("app/tests/outside.umb", "#[test] fn public() { assert_eq!(app::N, 2); }");
    write("app/.hidden/a.umb", "nonsense");
    write("fx/umber.toml", "[package]\nname = \"fx\"\n");
    write("fx/src/lib.umb", "pub const A: u32 = if cfg!(test) { 0 } else { 1 }; #[test] fn bad() { panic!(); }");
    for (const char* paths : {"app", "app/umber.toml", "app/src app/tests/outside.umb app"}) {
        report(paths, 0,
               {"running 3 tests in app/src/lib.umb\ntest shapes::deep::down ... ok\ntest shapes::tests::n ... ok\n",
                "test public ... ok", "\n4 passed, 0 failed\n"});
    }
}

TEST_F(TestCommand, LeavesTestsOutOfABuild) {
    write("a.umb", R"(#[cfg(test)] const N: u32 = 1;
#[cfg(not(test))] const N: u32 = 2;
#[compute(1)] fn kernel(out: &mut u32) { *out = N; }
#[test] #[compute(4)] fn is_one() { assert_eq!(N, 1); })");
    EXPECT_EQ(succeed("run a.umb --print out"), "out = 2\n");
    report("a.umb", 0, {"1 passed"});
}

TEST_F(TestCommand, LeavesABuildItsWarningsAboutUnusedItems) {
    write("a.umb", R"(use std::{hash, noise};
fn tested() -> u32 { 1 }
fn forgotten() {}
#[compute(1)] fn kernel(out: &mut u32) { *out = 1; }
#[test] fn t() { assert_ne!(hash::pcg(tested()), 0); })");
    for (const std::string command : {"build", "check"}) {
        EXPECT_EQ(shell("umber " + command + " a.umb --error-format short").err,
                  "a.umb:1:17: warning[W0002]: unused import `noise`\n"
                  "a.umb:3:4: warning[W0003]: unused function `forgotten`\n");
    }
}

TEST_F(TestCommand, ShowsOnlyTheProgramsOwnCalls) {
    write("a.umb", "#[test] fn t() { assert_eq!((0..4u32).map(|k| 12 / k).sum::<u32>(), 22); }");
    EXPECT_THAT(report("a.umb", 1, {"division by zero", "in this call to `sum`"}), Not(HasSubstr("std/")));
}

TEST_F(TestCommand, GoesOnAfterAFileThatDoesNotCompile) {
    write("d/a.umb", "#[test] fn broken() { missing(); }");
    write("d/b.umb", "#[option] const N: u32 = 1; #[test] fn n() { assert_eq!(N, 2); }");
    fail("umber test d -D N=2", 1, {"E0425", "d/a.umb:1"});
    EXPECT_THAT(report("d -D N=2", 1, {"1 file did not compile\n1 passed, 0 failed\n"}), Not(HasSubstr("broken")));
}

TEST_F(TestCommand, RefusesBadUsage) {
    write("a.umb", "#[test] fn t() {}");
    write("empty/notes.txt", "");
    fail("umber test", 2, {"not in a package"});
    fail("umber test missing.umb", 2, {"cannot read `missing.umb`"});
    fail("umber test empty", 2, {"no `.umb` file"});
    fail("umber test a.umb --device abacus", 2, {"`cpu`"});
    fail("umber test a.umb -D N=1", 2, {"-D N"});
}

}  // namespace
}  // namespace umber::test
