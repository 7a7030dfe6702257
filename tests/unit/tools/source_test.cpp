// The flags that reach the front end, on Umber source.
#include <map>

#include "tests/unit/tools/sandbox.h"
#include "tools/lib/compiler.h"

namespace umber::test {
namespace {

using testing::ElementsAre;

using UmberSource = Sandbox;

TEST_F(UmberSource, TakesOptionsAndGenericArguments) {
    write("a.umb", R"(
        #[option] const BASE: u32 = 1;
        #[option] const TWICE: bool = false;
        #[compute(1)]
        fn add<const N: u32>(out: &mut u32) { *out = if TWICE { 2 * BASE } else { BASE } + N; })");
    EXPECT_EQ(succeed("run a.umb --entry 'add<5>' -DBASE=100 -D TWICE --print out"), "out = 205\n");
    EXPECT_EQ(succeed("umber build a.umb --entry 'add<5>' --out-dir d && ls d"), "a.add_5.spv\n");
    fail("umber build a.umb", 1, {"E4103", "--entry"});
}

TEST_F(UmberSource, FailsOnWarningsIfAsked) {
    write("a.umb", "#[compute(1)] fn f() { let unused = 1; }");
    fail("umber build a.umb -Werror", 1, {"error[W", "-Werror"});
    EXPECT_FALSE(exists("a.spv"));
    fail("umber build a.umb", 0, {"warning[W"});
    EXPECT_TRUE(exists("a.spv"));
}

TEST_F(UmberSource, ReachesModulesFoldersAndPackages) {
    write("app/umber.toml", "[package]\nname = \"app\"\n[dependencies]\nfx = { path = \"../fx\" }\n");
    write("fx/umber.toml", "[package]\nname = \"effects\"\n");
    write("fx/src/lib.umb", "pub const A: u32 = 100;");
    write("extra/tools.umb", "pub const B: u32 = 20;");
    write("app/src/local.umb", "pub const C: u32 = 3;");
    write("app/src/a.umb",
          "mod local; use fx::A; #[compute(1)] fn f(out: &mut u32) { *out = A + tools::B + local::C; }");
    EXPECT_EQ(succeed("cd app/src && run a.umb -I ../../extra --print out"), "out = 123\n");
    fail("umber build app/src/a.umb -I extra --target ir -o fx/umber.toml", 2, {"overwrite an input"});
}

TEST_F(UmberSource, DrawsWithNoFlags) {
    write("a.umb", "#[fragment] fn fs(uv: vec2) -> vec4 { vec4(uv, 0.0, 1.0) }");
    succeed("render a.umb --size 1x1 -o a.bin");
    EXPECT_THAT(values_of<float>(read("a.bin")), ElementsAre(0.5, 0.5, 0, 1));
}

TEST(Library, ReadsThroughTheCallerAndPlacesMessages) {
    const std::map<std::string, std::string> files{{"virtual/b.umb", "pub fn f() -> u32 {\n    missing\n}"}};
    const auto read_file = [&](const std::string& path) {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    };
    const CompileResult result =
        Compiler().compile({"virtual/a.umb", "pub mod b;"}, {.read_file = read_file, .check_only = true});
    EXPECT_EQ(result.status, Status::ProgramError);
    EXPECT_THAT(result.files, ElementsAre("virtual/b.umb"));
    ASSERT_EQ(result.messages.size(), 1U) << result.rendered;
    const auto& [path, line, column, end_line, end_column] = result.messages.front().primary.place;
    EXPECT_EQ(path, "virtual/b.umb");
    EXPECT_THAT((std::vector{line, column, end_line, end_column}), ElementsAre(2, 5, 2, 12));
}

}  // namespace
}  // namespace umber::test
