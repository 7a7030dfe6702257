// Loading once and instantiating many times.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "tests/api/library.h"

namespace api_test {
namespace {

using testing::HasSubstr;

std::set<std::string> files_of(const umber::Result& result) {
    std::set<std::string> paths;
    for (const umber::Dependency& dependency : result.dependencies()) {
        if (dependency.exists) paths.insert(dependency.path);
    }
    return paths;
}

bool checks_anew(const umber::Module& module, umber::Options options) {
    bool ran_front_end = false;
    options.on_pass_time([&](std::string_view pass, double) { ran_front_end |= pass == "front end"; });
    const umber::Result result = module.instantiate(options);
    EXPECT_TRUE(result) << result.log();
    return ran_front_end;
}

TEST(Module, GivesWhatCompilingGives) {
    const umber::Compiler compiler;
    const umber::Module module = compiler.load_file("main.umb", reading(kLibrary));
    ASSERT_TRUE(module) << module.report().log();
    for (unsigned i = 0; i < kVariantCount; ++i) {
        const umber::Result expected = compiler.compile_file("main.umb", variant(i).flag(UMBER_FLAG_VALIDATE));
        const umber::Result result = module.instantiate(variant(i).flag(UMBER_FLAG_VERIFY));
        ASSERT_TRUE(expected && result) << i << expected.log() << result.log();
        EXPECT_TRUE(result.bytes() == expected.bytes()) << i;
        EXPECT_EQ(result.reflection(), expected.reflection()) << i;
        EXPECT_EQ(files_of(result), files_of(expected)) << i;
    }
}

TEST(Module, GivesWhatCompilingGivesForEveryConformanceCase) {
    const umber::Compiler compiler;
    const umber::Options options = umber::Options().flag(UMBER_FLAG_OPTIMIZE, false);
    size_t count = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(UMBER_SOURCE_DIR "/tests/conformance")) {
        if (file.path().extension() != ".umb") continue;
        const umber::Result expected = compiler.compile_file(file.path(), options);
        if (!expected) continue;
        const umber::Module module = compiler.load_file(file.path());
        EXPECT_FALSE(checks_anew(module, umber::Options(options).target(UMBER_TARGET_IR))) << file.path();
        EXPECT_TRUE(module.instantiate(options).bytes() == expected.bytes()) << file.path();
        ++count;
    }
    EXPECT_GT(count, 100U);
}

TEST(Module, ChecksAgainOnlyForAnOptionThatCheckingNeeded) {
    const umber::Module module = umber::Compiler().load_file("main.umb", reading(kLibrary));
    EXPECT_FALSE(checks_anew(module, umber::Options().entry("scale").define("SCALE", "7").define("CARRY", "1")));
    EXPECT_FALSE(checks_anew(module, umber::Options().entry("fold<Least, 3>").snippet("mine.umb", kSnippet)));
    for (const auto& [name, value] : {std::pair("WIDTH", "9"), std::pair("EXTRA", "true"), std::pair("BIAS", "1")}) {
        EXPECT_TRUE(checks_anew(module, umber::Options().define(name, value))) << name;
        EXPECT_FALSE(checks_anew(module, umber::Options().define(name, value).define("SCALE", "5"))) << name;
    }
}

TEST(Module, AnOptionThatCheckingNeedsThroughAnotherConstantIsCheckedAgain) {
    const umber::Module module = umber::Compiler().load_text("a.umb", R"(
        #[option] const N: u32 = 1;
        const fn twice() -> u32 { 2 * N }
        const M: u32 = twice();
        #[compute(1)] fn k(out: &mut [u32; M]) { out[0] = match out[1] { M => 1, _ => 0 }; })");
    const umber::Result result = module.instantiate(umber::Options().define("N", "5"));
    ASSERT_TRUE(result) << module.report().log() << result.log();
    EXPECT_EQ(result.outputs()[0].entry_points[0]->resources[0]->size, 40U);
}

TEST(Module, ReadsEachFileOnceAndKeepsItsDefinitions) {
    Files files = kLibrary;
    const umber::Compiler compiler;
    const umber::Module module = compiler.load_file("main.umb", reading(files).define("SCALE", "9"));
    files["util.umb"] = files["main.umb"] = "broken";
    for (const char* width : {"4", "6"}) {
        const umber::Options options = reading(kLibrary).define("SCALE", "9").define("WIDTH", width);
        const umber::Result result = module.instantiate(umber::Options().define("WIDTH", width));
        ASSERT_TRUE(result) << result.log();
        EXPECT_TRUE(result.bytes() == compiler.compile_file("main.umb", options).bytes());
    }
}

TEST(Module, ReportsAnInstantiationsMistakesAndForgetsThem) {
    const umber::Module module = umber::Compiler().load_file("main.umb", reading(kLibrary));
    const auto log_of = [&](const umber::Options& options) {
        const umber::Result result = module.instantiate(options);
        EXPECT_EQ(result.status(), UMBER_ERROR_PROGRAM);
        return std::string(result.log());
    };
    EXPECT_THAT(log_of(umber::Options().define("SCALE", "1.5")), HasSubstr("-D SCALE:1:1"));
    EXPECT_THAT(log_of(umber::Options().define("SCALE", "SCALE")), HasSubstr("in terms of itself"));
    EXPECT_THAT(log_of(umber::Options().define("WIDTH", "true")), HasSubstr("-D WIDTH:1:1"));
    EXPECT_THAT(log_of(umber::Options().define("SACLE", "1")), HasSubstr("`SCALE`"));
    EXPECT_THAT(log_of(umber::Options().snippet("mine.umb", "\nfn f() -> u32 { true }")), HasSubstr("mine.umb:2:17"));
    EXPECT_THAT(log_of(umber::Options().snippet(
                    "mine.umb", "impl Combine for Sum { fn combine(a: u32, b: u32) -> u32 { a - b } }")),
                HasSubstr("E0119"));
    EXPECT_TRUE(module.instantiate(umber::Options().entry("fold<Least, 3>").snippet("mine.umb", kSnippet)));
    EXPECT_THAT(log_of(umber::Options().entry("fold<Least, 3>")), HasSubstr("`Least`"));
}

TEST(Module, AMistakeInAPackageCountsOnlyWhereItIsUsed) {
    Files files = kLibrary;
    files["packages/ops.umb"] += "pub fn broken(a: u32) -> u32 { a + true }";
    const umber::Module module = umber::Compiler().load_file("main.umb", reading(files));
    EXPECT_TRUE(module.instantiate(umber::Options().entry("fold<Sum, 2>"))) << module.report().log();
    const char* user = "#[compute(1)] fn k(out: &mut u32) { *out = ops::broken(*out); }";
    EXPECT_THAT(std::string(module.instantiate(umber::Options().entry("k").snippet("mine.umb", user)).log()),
                HasSubstr("packages/ops.umb:"));
}

}  // namespace
}  // namespace api_test
