// `umber.toml`. Every git repository here is a local one that the test creates.
#include "tests/unit/tools/sandbox.h"
#include "tools/lib/packages/git.h"
#include "tools/lib/packages/resolve.h"

namespace umber::test {
namespace {

using testing::ElementsAre;

class Packages : public Sandbox {
protected:
    Packages() { write("app/main.umb", ""); }

    void package(const std::string& folder, const std::string& dependencies = "", const std::string& root = "lib.umb") {
        write(folder + "/umber.toml", "[package]\nname = \"" + folder.substr(folder.rfind('/') + 1) +
                                          "\"\n[dependencies]\n" + dependencies + "\n");
        if (!root.empty()) write(folder + "/" + root, "");
    }

    std::string commit(const std::string& folder) const {
        return succeed("export GIT_CONFIG_GLOBAL=/dev/null; unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE; cd '" + folder +
                       "' && git init -q && git add . && "
                       "git -c user.name=test -c user.email=test@example.invalid commit -qm test && git rev-parse HEAD")
            .substr(0, 40);
    }

    /// A line for each dependency of each package, with the sandbox's own path left out.
    std::vector<std::string> graph(const std::string& file) const {
        SourceMap sources;
        Diagnostics diagnostics;
        std::vector<std::string> files, missing;
        const auto found = packages::resolve(path(file), sources, diagnostics, {files, missing});
        for (const Diagnostic& diagnostic : diagnostics.all()) ADD_FAILURE() << diagnostic.message;
        const auto root = [&](const frontend::Package& package) { return package.root_path.substr(path("").size()); };
        std::vector<std::string> lines;
        for (const frontend::Package& package : found) {
            for (const auto& [name, index] : package.dependencies) {
                lines.push_back(format("{}: {} = {}", root(package), name, root(found.at(index))));
            }
        }
        return lines;
    }

    void refuse(const std::vector<std::string>& words) const { fail("umber check app/main.umb", 1, words); }
};

TEST_F(Packages, FollowsPathsFromTheNearestManifest) {
    package("app", "fx = { path = \"../effects\" }\nmath = { path = \"../math/\" }", "");
    package("effects", "numbers = { path = \"../app/../math\" }", "src/lib.umb");
    write("math/umber.toml", "\xef\xbb\xbf[package]\r\nformat = 1\r\nname = \"math\"\r\nroot = \"all.umb\"\r\n");
    write("math/all.umb", "");
    write("app/a/b/deep.umb", "");
    EXPECT_THAT(graph("app/a/b/deep.umb"),
                ElementsAre("app/a/b/deep.umb: fx = effects/src/lib.umb", "app/a/b/deep.umb: math = math/all.umb",
                            "effects/src/lib.umb: numbers = math/all.umb"));
    EXPECT_THAT(graph("loose.umb"), ElementsAre());
}

TEST_F(Packages, LetsAShaderReachItsOwnLibrary) {
    package("app");
    EXPECT_THAT(graph("app/main.umb"), ElementsAre("app/main.umb: app = app/lib.umb"));
    EXPECT_THAT(graph("app/lib.umb"), ElementsAre());
}

TEST_F(Packages, PointsAtMistakesInAManifest) {
    const std::string start = "[package]\nname = \"app\"\n";
    const std::string dependency = start + "[dependencies]\n";
    const std::vector<std::vector<std::string>> cases{
        {"[package\n", "E4001", "umber.toml:1:"},
        {start + "name = \"again\"\n", "E4001", "umber.toml:3:"},
        {"a = " + std::string(100000, '['), "E4001"},
        {"", "E4002", "no `[package]`"},
        {"package = 1\n", "must be a table"},
        {"[package]\n", "no `name`"},
        {"[package]\nname = \"my-app\"\n", "umber.toml:2:8", "identifier", "write `my_app`"},
        {"[package]\nname = 3\n", "umber.toml:2:8", "string"},
        {start + "# é\nnmae = 1\n", "umber.toml:4:1", "unknown key `nmae`", "`name`, `format`, `root`"},
        {start + "[dependences]\n", "umber.toml:3:2", "`dependencies`"},
        {start + "format = 2\nfuture = true\n", "E4003", "umber.toml:3:10", "update Umber"},
        {start + "format = \"1\"\n", "whole number"},
        {start + "root = \"gone.umb\"\n", "E4004", "umber.toml:3:8", "app/gone.umb"},
        {start + "root = \"main.umb\\u0000\"\n", "control character"},
        {dependency + "fx = \"1.0\"\n", "umber.toml:4:6", "`path` or `git`"},
        {dependency + "fx = { path = '..\\fx' }\n", "umber.toml:4:15", "write `../fx`"},
        {dependency + "std = { path = \".\" }\n", "reserved"},
        {dependency + "fx = { path = \"../gone\" }\n", "E4004", "umber.toml:4:15", "gone/umber.toml"},
        {dependency + "fx = { path = \"é\", branch = \"main\" }\n", "umber.toml:4:20", "`branch`"},
        {dependency + "fx = { path = \"..\", rev = \"1\" }\n", "only to a `git`"},
        {dependency + "fx = { git = \"../fx\" }\n", "full commit hash"},
        {dependency + "fx = { git = \"../fx\", rev = \"main\" }\n", "umber.toml:4:29", "full commit hash"},
        {std::string(300000, '#'), "E4101", "too large"},
    };
    for (const std::vector<std::string>& words : cases) {
        write("app/umber.toml", words.front());
        refuse({words.begin() + 1, words.end()});
    }
}

TEST_F(Packages, RefusesCyclesAndMissingRoots) {
    package("app", "a = { path = \"../a\" }");
    package("a", "b = { path = \"../b\" }");
    package("b", "a = { path = \"../a\" }");
    refuse({"E4005", "`a` -> `b` -> `a`", "b/umber.toml:4:1"});
    package("a", "c = { path = \"../c\" }");
    package("c", "", "");
    refuse({"E4004", "`c` has no root file"});
}

TEST_F(Packages, FetchesAPinnedCommitOnce) {
    package("repo $(touch ran);/fx", "util = { path = \"../util\" }");
    package("repo $(touch ran);/util");
    write("repo $(touch ran);/fx/lib.umb", "// pinned");
    const std::string pinned = commit("repo $(touch ran);");
    write("repo $(touch ran);/fx/lib.umb", "// later");
    commit("repo $(touch ran);");
    package("app", "fx = { git = \"../repo $(touch ran);\", rev = \"" + pinned + "\", path = \"fx\" }");

    write("../cache/git/partial-killed/git/HEAD", "what a fetch that was killed left");
    // As if from a git hook, and in several processes at once.
    succeed(
        "export GIT_DIR=$PWD/other GIT_INDEX_FILE=$PWD/index; umber check app/main.umb & umber check app/main.umb; "
        "first=$?; wait $! && exit $first");
    EXPECT_EQ(read("../cache/git/" + pinned + "/fx/lib.umb"), "// pinned");
    EXPECT_EQ(succeed("ls -A ../cache/git"), pinned + "\n");
    EXPECT_EQ(succeed("find . -name ran -o -path ./other -o -path ./index"), "");
    succeed("rm -r repo*; PATH=/nonexistent umber check app/main.umb");
}

TEST_F(Packages, ShareAnEffectLibraryByPathAndByCommit) {
    package("effects", "", "");
    write("effects/src/lib.umb", R"(
        mod gain;
        pub use gain::Gain;
        #[option] const BIAS: u32 = 1;
        pub trait Effect { fn apply(&self, x: u32) -> u32; }
        #[macro_export]
        macro_rules! apply { ($effect:expr, $x:expr) => { $crate::Effect::apply(&$effect, $x) }; }
        #[compute(1)]
        pub fn post<E: Effect + Default>(pixel: &mut u32) { *pixel = E::default().apply(*pixel); })");
    write("effects/src/gain.umb", R"(
        pub struct Gain(pub u32);
        impl crate::Effect for Gain { fn apply(&self, x: u32) -> u32 { x * self.0 + crate::BIAS } })");
    package("pinned", "fx = { git = \"../effects\", rev = \"" + commit("effects") + "\" }", "");
    package("app", "fx = { path = \"../effects\" }", "");
    for (const char* shader : {"app/main.umb", "pinned/main.umb"}) {
        write(shader, R"(
            #[derive(Default)]
            struct Brighten;
            impl fx::Effect for Brighten { fn apply(&self, x: u32) -> u32 { fx::apply!(fx::Gain(10), x) } }
            export fx::post::<Brighten> as brighten;)");
    }
    succeed("sed -i 's/= 1;/= 2;/' effects/src/lib.umb");

    EXPECT_EQ(succeed("run app/main.umb --set pixel=7 --print pixel"), "pixel = 72\n");
    EXPECT_EQ(succeed("run pinned/main.umb --set pixel=7 --print pixel"), "pixel = 71\n");
    EXPECT_EQ(succeed("run pinned/main.umb -D BIAS=5 --set pixel=7 --print pixel"), "pixel = 75\n");
}

TEST_F(Packages, ExplainsAFailedFetch) {
    package("fx");
    const std::string pinned = commit("fx");
    package("app", "fx = { git = \"file://" + path("fx") + "\", rev = \"" + std::string(40, 'a') + "\" }");
    refuse({"E4006", "umber.toml:4:14", "no such commit"});
    package("app", "fx = { git = \"../gone\", rev = \"" + pinned + "\" }");
    refuse({"E4006", "git says"});
    fail("PATH=/nonexistent umber check app/main.umb", 1, {"install git"});
    EXPECT_EQ(succeed("ls -A ../cache/git"), "");
}

TEST_F(Packages, KeepsAPinnedPackageToItsOwnFiles) {
    package("outside");
    package("fx", "outside = { path = \"" + path("outside") + "\" }");
    package("app", "fx = { git = \"../fx\", rev = \"" + commit("fx") + "\" }");
    refuse({"leads out of the git repository"});
}

TEST(GitAddresses, AreNeverOptionsOrHelpers) {
    for (const char* address : {"https://example.invalid/a.git", "ssh://git@example.invalid:22/a", "file:///a b",
                                "git@example.invalid:a/b.git", "../a", "/a/b:c"}) {
        EXPECT_TRUE(packages::is_repository_address(address)) << address;
    }
    for (const char* address : {"", "--upload-pack=x", "-x", "ext::x", "fd::0", "other://a", "ssh://-oOption=x/a",
                                "ssh://git@-x/a", "a b:c", "git@example.invalid:-x", "https://"}) {
        EXPECT_FALSE(packages::is_repository_address(address)) << address;
    }
}

}  // namespace
}  // namespace umber::test
