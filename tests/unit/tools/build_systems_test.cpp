// `umber build` inside a build system: depfiles under the real Make and Ninja, `-j`, `--watch`, and being killed.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kKernel = "#[compute(1)] fn k(out: &mut u32) { *out = util::A + fx::B + noise::C; }\n";

class BuildSystems : public Sandbox {
protected:
    /// A shader with a module, a package and an included one, in folders whose names need every escape.
    BuildSystems() {
        write("a b#$c/main.umb", "mod util;\n" + std::string(kKernel));
        write("a b#$c/util.umb", "pub const A: u32 = 1;");
        write("a b#$c/unused.umb", "");
        write("a b#$c/umber.toml", "[package]\nname = \"app\"\n[dependencies]\nfx = { path = \"../f x\" }\n");
        write("f x/umber.toml", "[package]\nname = \"fx\"\n");
        write("f x/lib.umb", "pub const B: u32 = 20;");
        write("in:c/noise.umb", "pub const C: u32 = 300;");
        write("compile",
              "echo >>log; exec '" UMBER_EXECUTABLE "' build 'a b#$c/main.umb' -I in:c -o 'o #$.spv' \"$@\"\n");
    }

    /// Dates every source in the past and the output after them, so that no test waits for the clock.
    size_t builds_after(const std::string& tool, const std::string& change) const {
        return succeed(
                   ": >log; find . -name '*.umb*' -exec touch -d 2001-01-01 {} + -o -name '*.toml' -exec touch -d "
                   "2001-01-01 {} +; " +
                   change + "; " + tool + " >../tool-log 2>&1 && cat log")
            .size();
    }

    void expect_exact_rebuilds(const std::string& tool) const {
        EXPECT_EQ(builds_after(tool, ":"), 1U);
        EXPECT_EQ(builds_after(tool, ":"), 0U);
        EXPECT_EQ(builds_after(tool, "touch -d tomorrow a*/unused.umb"), 0U);
        for (const std::string file :
             {"a*/main.umb", "a*/util.umb", "a*/umber.toml", "f*/umber.toml", "f*/lib.umb", "in:c/noise.umb"}) {
            EXPECT_EQ(builds_after(tool, "touch -d tomorrow " + file), 1U) << file;
            EXPECT_EQ(builds_after(tool, ":"), 0U) << file;
        }
        EXPECT_EQ(builds_after(tool, "mkdir 'a b#$c/util'; mv a*/util.umb 'a b#$c/util/mod.umb'"), 1U);
        EXPECT_EQ(builds_after(tool, ":"), 0U);
        EXPECT_EQ(succeed("run o*.spv --print out"), "out = 321\n");
    }

    /// Runs `steps` beside `umber build --watch`. In them, `seen N` waits for its Nth line.
    std::string watch(const std::string& flags, const std::string& steps) const {
        return succeed(": >lines; sleep 0.05; '" UMBER_EXECUTABLE "' build --watch " + flags +
                       " >lines 2>messages & watcher=$!; trap 'kill $watcher' EXIT\n"
                       "seen() { for _ in $(seq 3000); do (($(wc -l <lines) >= $1)) && return; sleep 0.02; done; "
                       "echo \"no line $1\" >&2; exit 1; }\n" +
                       steps);
    }
};

TEST_F(BuildSystems, MakeRebuildsExactlyWhenAnImportChanges) {
    write("Makefile", "o\\ \\#$$.spv:\n\tsh compile -MD -MP\n-include o\\ \\#$$.spv.d\n");
    expect_exact_rebuilds("MAKEFLAGS= make");
}

TEST_F(BuildSystems, NinjaRebuildsExactlyWhenAnImportChanges) {
    write("build.ninja",
          "rule umber\n  command = sh compile -MD -MF deps\n  depfile = deps\n  deps = gcc\n"
          "build o$ #$$.spv: umber\n");
    expect_exact_rebuilds("ninja");
}

TEST_F(BuildSystems, NamesDepfilesAndTheirTargets) {
    succeed("umber build scale.uir screen.uir --out-dir out -MD");
    EXPECT_EQ(read("out/scale.spv.d"), "out/scale.spv: scale.uir\n");
    succeed("umber build scale.uir types.uir -MFall.d");
    EXPECT_EQ(read("all.d"), "scale.spv: scale.uir\ntypes.spv: types.uir\n");
    succeed("umber build scale.uir -o - -MF all.d -MT 'a b' -MT c");
    EXPECT_EQ(read("all.d"), "a\\ b c: scale.uir\n");

    fail("echo oops >bad.umb; umber build bad.umb scale.uir -MF all.d", 1, {"bad.umb"});
    EXPECT_EQ(read("all.d"), "a\\ b c: scale.uir\n");
    fail("umber build scale.uir -o new.spv -MF nowhere/a.d", 2, {"nowhere/a.d"});
    EXPECT_FALSE(exists("new.spv"));
    fail("umber build scale.uir -MF scale.uir", 2, {"overwrite an input"});
    fail("umber build scale.uir -MT a", 2, {"need `-MD`"});
    fail("umber build scale.uir -o - -MD", 2, {"`-MF` and `-MT`"});
    fail("umber build scale.uir -o $'a\\nb' -MD", 2, {"line break"});
}

TEST_F(BuildSystems, ThreadsChangeNeitherBytesNorMessages) {
    for (int i = 10; i < 34; ++i) {
        // The first takes longest, some warn, and some fail.
        std::string body = i % 3 == 0 ? "let unused = 1;" : i % 7 == 0 ? "oops;" : "";
        for (int line = 0; line < (i == 10 ? 500 : 1); ++line)
            body += "*out = *out * *out + " + std::to_string(i) + ";";
        write("many/" + std::to_string(i) + ".umb", "#[compute(1)] fn k(out: &mut u32) {" + body + "}");
    }
    const Outcome one = shell("umber build many/*.umb missing.umb -g --out-dir one -j1");
    const Outcome many = shell("umber build many/*.umb missing.umb -g --out-dir eight -j 8");
    EXPECT_THAT(one.err, testing::ContainsRegex("12.umb.*14.umb.*33.umb.*missing.umb"));
    EXPECT_EQ(many.err, one.err);
    EXPECT_EQ(many.status, 2);
    EXPECT_EQ(succeed("diff -r one eight && ls eight | wc -l"), "22\n");
    EXPECT_EQ(shell("umber check many/*.umb missing.umb -j 8").err, one.err);
    fail("umber build scale.uir -j 0", 2, {"above zero"});
}

TEST_F(BuildSystems, BuildsSeveralNamedEntryPoints) {
    write("n.umb", "#[compute(1)] fn k<const N: u32>(out: &mut u32) { let unused = 0; *out = N; }");
    const Outcome outcome = shell("umber build n.umb --entry 'k<4>' --entry 'k<5>' -j 2 --error-format short");
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(succeed("run n.k_4.spv --print out; run n.k_5.spv --print out"), "out = 4\nout = 5\n");
    fail("umber build n.umb --entry a --entry b -o a.spv", 2, {"--out-dir"});
}

TEST_F(BuildSystems, WatchFollowsEveryDependency) {
    // Files are saved by renaming, as editors do. Each step keeps the output, to be run afterwards.
    const std::string steps = R"sh(
        save() { echo "$2" >new; mv new "$1"; }
        seen 2; cp out/main.spv 1.spv
        save a*/util.umb 'pub const A: u32 = 2;'; seen 3; cp out/main.spv 2.spv
        save a*/util.umb 'pub const A: u32 = ;'; seen 4; cp out/main.spv 3.spv
        save a*/util.umb 'mod deep; pub const A: u32 = deep::D;'; seen 5
        mkdir 'a b#$c/util'; save 'a b#$c/util/deep.umb' 'pub const D: u32 = 4;'; seen 6; cp out/main.spv 4.spv
        save a*/umber.toml "$(sed 's/f x/later/' a*/umber.toml)"; seen 7
        cp -r 'f x' copy; sed -i s/20/50/ copy/lib.umb; mv copy later; seen 8; cp out/main.spv 5.spv
        printf 'pub const C: u32 = 600;' 1<>in:c/noise.umb; seen 9; cp out/main.spv 6.spv
        cut -d ' ' -f 1 lines | xargs; grep -c scale lines)sh";
    EXPECT_EQ(watch("a*/main.umb scale.uir -I in:c --out-dir out", steps),
              "ok ok ok failed failed ok failed ok ok\n1\n");
    EXPECT_THAT(read("messages"), HasSubstr("util.umb:1:"));
    EXPECT_EQ(read("3.spv"), read("2.spv"));
    EXPECT_EQ(succeed("for n in 1 2 4 5 6; do umber run $n.spv --print out; done | xargs"),
              "out = 321 out = 322 out = 324 out = 354 out = 654\n");
    fail("umber build scale.uir --watch -o -", 2, {"--watch"});
}

TEST_F(BuildSystems, LeavesNothingBehindWhenKilled) {
    // The depfile is a pipe that takes one byte of a long rule, so the command stops with its output not yet in place.
    const std::string target(100'000, 't');
    for (const std::string signal : {"KILL", "TERM"}) {
        EXPECT_EQ(succeed("rm -rf out tmp pipe; mkdir out tmp; echo old >out/a.spv; mkfifo pipe; exec 3<>pipe 2>log\n"
                          "TMPDIR=$PWD/tmp '" UMBER_EXECUTABLE "' build scale.uir -o out/a.spv -MF pipe -MT " +
                          target + " &\ntimeout 60 head -c 1 <&3; kill -" + signal +
                          " $!; wait; find out tmp -mindepth 1; cat out/a.spv"),
                  "tout/a.spv\nold\n");
    }
}

TEST_F(BuildSystems, WritesMoreOutputsThanItMayHoldOpen) {
    std::string source;
    for (int i = 0; i < 100; ++i)
        source += "#[compute(1)] fn k" + std::to_string(i) + "(out: &mut u32) { *out = 7; }\n";
    write("n.umb", source);
    EXPECT_EQ(succeed("ulimit -n 80; for _ in 1 2; do umber build n.umb --out-dir out; done; ls -A out | wc -l"),
              "100\n");
    EXPECT_EQ(read("out/n.k0.spv"), read("out/n.k99.spv"));
}

}  // namespace
}  // namespace umber::test
