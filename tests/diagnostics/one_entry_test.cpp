// A build of one entry point checks only the functions that it reaches, and gives what checking them all would give.
#include <gtest/gtest.h>

#include <filesystem>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"

namespace umber::diagnostics_test {
namespace {

CompileResult build_entry(const std::string& text, CompileOptions options = {}) {
    options.entry = "k";
    options.verify = true;
    return harness::compiler().compile({"a.umb", text}, options);
}

std::string with_kernel(const std::string& items, const std::string& statements) {
    return format("{}\n#[compute(1)] fn k(out: &mut u32) {{ *out = 1; {} }}", items, statements);
}

std::string codes_of(const CompileResult& result) {
    std::string codes;
    for (const Message& message : result.messages) codes += format("{}{}", codes.empty() ? "" : " ", message.code);
    return codes;
}

TEST(OneEntry, LeavesWhatItDoesNotReachToCheck) {
    for (const char* unreached : {
             "fn f() -> u32 { true }",
             "fn f() { let = ; }",
             "fn f(x: Missing) {}",
             "fn f() { f() }",
             "fn f() { #[unroll] for _ in 0..2 { missing(); } }",
             "fn f() -> u8 { /* } */ let _ = b'}'; // }\n missing() }",
             "#[compute(1)] fn other() { missing(); }",
             "struct S; impl S { fn f(self) -> u32 { self } }",
             "trait T { fn f(self); } impl T for u32 { fn f(self) { missing() } }",
         }) {
        const std::string text = with_kernel(unreached, "");
        EXPECT_EQ(codes_of(build_entry(text)), "") << unreached;
        EXPECT_FALSE(build_entry(text, {.check_only = true}).ok()) << unreached;
        EXPECT_FALSE(harness::compiler().compile({"a.umb", text}, {}).ok()) << unreached;
    }
}

TEST(OneEntry, ReportsWhatItReachesAsCheckDoes) {
    const std::pair<const char*, const char*> kCases[] = {
        {"fn f() { missing() }", "if false { f(); }"},
        {"fn f() { let = ; } fn unreached() -> u32 { true }", "f();"},
        {"fn f() { g(1; } fn g(_: u32) {}", "f();"},
        {"fn f(_: [f32]) {}", "let _ = f;"},
        {"fn f() { if false { g() } } fn g() { f() }", "f();"},
        {"fn f() { struct S(S); }", "f();"},
        {"fn f() { const C: u32 = 1 / (1 - 1); }", "f();"},
        {"const C: u32 = f(); fn f() -> u32 { if false { g() } 1 } fn g() { missing() }", ""},
        {"const _: () = assert!(1 > 2);", ""},
        {"struct S { x: Missing }", ""},
        {"trait T { fn f(self); } impl T for u32 { fn f(self) {} } impl T for f32 { fn f(self) { missing() } }",
         "1u32.f();"},
        {"trait T { fn f(self) -> u32; } impl T for u32 { fn f(self) -> f32 { 1.0 } }", "*out = 1u32.f();"},
        {"struct S; impl std::ops::Neg for S { type Output = S; fn neg(self) -> S { 1 } }", "if false { let _ = -S; }"},
        {"struct S([u32; 1u32.f()]); trait T { fn f(self) -> u32; } impl T for u32 { fn f() -> vec2 { vec2(1.0) } }",
         ""},
        {"fn f() { } }", ""},
    };
    for (const auto& [items, statements] : kCases) {
        const std::string text = with_kernel(items, statements);
        const CompileResult built = build_entry(text);
        EXPECT_FALSE(built.ok()) << text;
        EXPECT_EQ(built.rendered, build_entry(text, {.check_only = true}).rendered) << text;
    }
}

TEST(OneEntry, WarnsOnlyOfWhatItReaches) {
    const std::string text = with_kernel("use std::mem::swap; fn f() { let a = 1; } fn g() { let b = 1; }", "f();");
    EXPECT_EQ(codes_of(build_entry(text)), "W0001");
    EXPECT_EQ(codes_of(build_entry(text, {.check_only = true})), "W0002 W0001 W0003 W0001");
}

TEST(OneEntry, SeesWhatOtherBodiesDeclare) {
    // Without the inherent `get`, the trait's would give 1.
    constexpr const char* kShared = "struct S; trait T { fn get(self) -> u32 { 1 } } impl T for S {}";
    constexpr const char* kImpl = "impl S { fn get(self) -> u32 { 2 } }";
    const auto words_of = [](const std::string& text) {
        const CompileResult result = build_entry(text);
        EXPECT_TRUE(result.ok()) << result.rendered;
        return result.ok() ? result.outputs[0].words : std::vector<uint32_t>();
    };
    const std::vector<uint32_t> wanted = words_of(with_kernel("", "*out = 2;"));
    for (const std::string& unreached :
         {format("fn f() {{ {} }}", kImpl), format("macro_rules! m {{ () => {{ {} }} }} fn f() {{ m!(); }}", kImpl)}) {
        EXPECT_EQ(words_of(with_kernel(kShared, "*out = S.get();") + unreached), wanted) << unreached;
    }
    EXPECT_TRUE(build_entry(with_kernel("fn f() { #[option] const N: u32 = 1; }", ""), {.definitions = {"N=2"}}).ok());
}

TEST(OneEntry, GivesTheModuleThatCheckingEverythingGives) {
    size_t compared = 0;
    for (const auto& file : std::filesystem::directory_iterator(UMBER_SOURCE_DIR "/tests/reference/graphics")) {
        if (file.path().extension() != ".vert") continue;
        const Source source{std::filesystem::path(file.path()).replace_extension(".umb").string()};
        for (const char* entry : {"vs", "fs"}) {
            CompileOptions options{.entry = entry, .optimize = false};
            const CompileResult reached = harness::compiler().compile(source, options);
            // A snippet might use any function.
            options.snippets = {{"empty.umb", ""}};
            const CompileResult whole = harness::compiler().compile(source, options);
            ASSERT_TRUE(reached.ok() && whole.ok()) << reached.rendered << whole.rendered;
            EXPECT_EQ(reached.outputs[0].words, whole.outputs[0].words) << source.path << " " << entry;
            ++compared;
        }
    }
    EXPECT_GE(compared, 10U);
}

}  // namespace
}  // namespace umber::diagnostics_test
