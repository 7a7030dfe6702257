// `umber build` and `umber check`: usage, exit statuses, and how files are read and written.
#include "tests/unit/tools/sandbox.h"
#include "tools/lib/compiler.h"

namespace umber::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Build = Sandbox;

constexpr std::string_view kBroken = "uir 1\nfn @f() {\n    %0: u32 = nonsense\n}\n";

TEST_F(Build, PrintsItsVersionAndHelp) {
    EXPECT_EQ(succeed("umber --version"), std::string("umber ") + version() + "\n");
    EXPECT_THAT(succeed("umber --help"), HasSubstr("render"));
    EXPECT_THAT(succeed("umber build --help"), HasSubstr("--out-dir"));
    EXPECT_THAT(succeed("umber help run"), HasSubstr("--groups"));
}

#ifndef UMBER_SANITIZE
TEST_F(Build, LoadsOnlyTheCLibrary) {
    const std::string needed = "readelf -d '" UMBER_EXECUTABLE "' | grep -o '\\[lib[^.]*' | sort";
    EXPECT_EQ(succeed(needed), "[libc\n[libm\n");
}
#endif

TEST_F(Build, RefusesBadUsage) {
    fail("umber", 2, {"Usage"});
    fail("umber scale.uir", 2, {"E4106", "umber build scale.uir"});
    fail("umber build", 2, {"missing its FILE argument"});
    fail("umber build scale.uir --nonsense", 2, {"--nonsense"});
    fail("umber build scale.uir -o", 2, {"-o"});
    fail("umber build scale.uir --target wgsl", 2, {"`wgsl`", "`spirv-asm`"});
    fail("umber build scale.uir -O7", 2, {"`7`"});
    fail("umber build scale.uir --target-env vulkan9", 2, {"`vulkan1.3`"});
    fail("umber build scale.uir -o a.cpp", 2, {"`.cpp`"});
    fail("umber build scale.uir --target glsl-es --glsl-version 300", 1, {"E3301", "compute shaders"});
    fail("umber build scale.uir types.uir -o a.spv", 2, {"--out-dir"});
    fail("umber build scale.uir -o a.spv --out-dir b", 2, {"not both"});
    fail("umber build scale.uir -D N=1", 2, {"E4105"});
    fail("touch a.umb; umber check a.umb -D =1", 2, {"E4105", "NAME=VALUE"});
}

TEST_F(Build, ChoosesTheTarget) {
    EXPECT_EQ(succeed("umber build -O scale.uir --validate --verify && spirv-val --target-env vulkan1.1 scale.spv"),
              "");
    succeed("umber build scale.uir -o a.spvasm && umber build scale.uir -o a.uir");
    EXPECT_THAT(read("a.spvasm"), HasSubstr("OpEntryPoint GLCompute"));
    EXPECT_THAT(read("a.uir"), StartsWith("uir 1\n"));
    EXPECT_EQ(succeed("umber build scale.uir --target ir -o -"), read("a.uir"));
    EXPECT_EQ(succeed("umber build scale.uir -o -"), read("scale.spv"));
    EXPECT_EQ(values_of<uint32_t>(read("scale.spv"))[1], 0x10300U);
    EXPECT_EQ(values_of<uint32_t>(succeed("umber build scale.uir --target-env vulkan1.0 -o -"))[1], 0x10000U);
}

TEST_F(Build, NamesEntryPoints) {
    const std::string show = "umber build mesh.uir --target spirv-asm -o - ";
    EXPECT_THAT(succeed(show), ContainsRegex("\"vs\".*\"normals\".*\"textured\""));
    EXPECT_THAT(succeed(show + "--entry vs"), ContainsRegex("OpEntryPoint Vertex [^ ]+ \"main\""));
    EXPECT_THAT(succeed(show + "--entry vs --keep-names"), ContainsRegex("OpEntryPoint Vertex [^ ]+ \"vs\""));
    EXPECT_THAT(succeed("umber build mesh.uir --entry vs --target ir -o -"), Not(HasSubstr("fragment")));
    fail(show + "--entry fs", 1, {"E4104", "`fs`", "`vs`, `normals`"});
}

TEST_F(Build, FillsAFolder) {
    EXPECT_EQ(succeed("umber build scale.uir screen.uir --out-dir a/b && ls -A a/b"),
              "scale.spv\nscreen.from_resolution.spv\nscreen.from_uv.spv\n");
    EXPECT_THAT(succeed("spirv-dis a/b/screen.from_uv.spv"), ContainsRegex("OpEntryPoint Fragment [^ ]+ \"main\""));
    fail("mkdir c && cp scale.uir c && umber build scale.uir c/scale.uir --out-dir d", 2, {"two outputs"});
}

TEST_F(Build, GoesOnAfterAFileFails) {
    write("broken.uir", kBroken);
    fail("umber build broken.uir scale.uir", 1, {"broken.uir:3"});
    EXPECT_TRUE(exists("scale.spv"));
    fail("umber check missing.umb broken.uir", 2, {"missing.umb", "broken.uir:3"});
}

TEST_F(Build, NeedsAnEntryPointUnlikeCheck) {
    write("library.uir", "uir 1\n");
    succeed("umber check library.uir scale.uir");
    EXPECT_FALSE(exists("scale.spv"));
    fail("umber build library.uir", 1, {"E4103", "no entry point"});
}

TEST_F(Build, RefusesWhatItCannotRead) {
    fail("umber build missing.umb", 2, {"E4101", "`missing.umb`", "no such file"});
    fail("umber build .", 2, {"is a directory"});
    fail("truncate -s 8G huge.umb && umber build huge.umb", 1, {"E4102"});
    fail("umber check /dev/zero", 1, {"E4102"});
}

TEST_F(Build, KeepsEarlierOutputsAndInputs) {
    write("broken.uir", kBroken);
    write("a.spv", "earlier");
    fail("umber build broken.uir -o a.spv", 1, {"error"});
    EXPECT_EQ(shell("ulimit -f 0; umber build scale.uir -o a.spv").status, 2);
    EXPECT_EQ(read("a.spv"), "earlier");
    EXPECT_EQ(succeed("find . -name '*.tmp'"), "");

    const std::string source = read("scale.uir");
    fail("umber build scale.uir --target ir", 2, {"overwrite an input"});
    fail("ln -s scale.uir soft && umber build scale.uir -o soft", 2, {"overwrite an input"});
    fail("ln scale.uir hard && umber build scale.uir -o hard", 2, {"overwrite an input"});
    EXPECT_EQ(read("scale.uir"), source);
}

TEST_F(Build, RefusesWhatItCannotWrite) {
    fail("umber build scale.uir -o missing/a.spv", 2, {"E4107", "`missing/a.spv`", "no such file"});
    fail("umber build scale.uir -o .", 2, {"is a directory"});
    fail("umber build scale.uir -o - >/dev/full", 2, {"no space"});
    fail("umber build scale.uir --out-dir mesh.uir", 2, {"`mesh.uir`"});
    fail("ln -s loop loop && umber build scale.uir -o loop", 2, {"symbolic links"});
}

TEST_F(Build, WritesThroughLinksAndPipes) {
    const std::string module = succeed("umber build scale.uir -o -");
    succeed("mkdir d && ln -s ../real.spv d/link && umber build scale.uir -o d/link && test -L d/link");
    EXPECT_EQ(read("real.spv"), module);
    EXPECT_EQ(succeed("mkfifo pipe; cat pipe & umber build scale.uir -o pipe; wait; test -p pipe"), module);
    EXPECT_EQ(succeed("printf before; umber build scale.uir -o /dev/stdout"), "before" + module);
    EXPECT_EQ(succeed("chmod 640 real.spv && umber build scale.uir -o real.spv && stat -c %a real.spv"), "640\n");
}

TEST_F(Build, SurvivesAClosedPipe) {
    const Outcome outcome = shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; umber build scale.uir -o - >&4");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Build, GivesTheSameBytesFromAnyFolderAndEncoding) {
    const std::string module = succeed("umber build mesh.uir -o -");
    EXPECT_EQ(succeed("here=$PWD; cd /; umber build \"$here/mesh.uir\" -o -"), module);
    EXPECT_EQ(succeed("iconv -t utf-16 mesh.uir >wide.uir && umber build wide.uir -o -"), module);
    EXPECT_EQ(succeed("{ printf '\\357\\273\\277'; sed 's/$/\\r/' mesh.uir; } >dos.uir; umber build dos.uir -o -"),
              module);
}

TEST_F(Build, FormatsErrors) {
    write("broken.uir", kBroken);
    EXPECT_THAT(shell("umber check broken.uir").err, HasSubstr("3 |     %0: u32 = nonsense\n"));
    EXPECT_THAT(shell("umber check broken.uir --error-format short").err,
                testing::MatchesRegex("broken.uir:3:15: error\\[E3[0-9]+\\]: [^\n]+\n"));
    EXPECT_THAT(shell("umber check broken.uir --error-format json").err,
                HasSubstr(R"("place":{"file":"broken.uir","line":3,"column":15,"end_line":3,"end_column":23})"));
    EXPECT_THAT(shell("umber check $'\\xff.umb' --error-format json").err, HasSubstr(R"("code":"E4101")"));
    EXPECT_THAT(shell("umber build scale.uir -o . --error-format json").err, StartsWith(R"({"severity":"error")"));
    EXPECT_THAT(shell("umber check --color broken.uir").err, HasSubstr("\x1b["));
    EXPECT_THAT(shell("umber check --color never broken.uir").err, Not(HasSubstr("\x1b[")));
}

TEST_F(Build, TimesPasses) { fail("umber build scale.uir --time-passes", 0, {"emit SPIR-V", "total for scale.uir"}); }

TEST_F(Build, NeedsNoDriverUnlikeRun) {
    const std::string no_driver = "export VK_ICD_FILENAMES=/nonexistent VK_DRIVER_FILES=/nonexistent; ";
    succeed(no_driver + "umber build scale.uir");
    fail(no_driver + "umber run scale.uir", 2, {"E4108", "mesa-vulkan-drivers"});
}

}  // namespace
}  // namespace umber::test
