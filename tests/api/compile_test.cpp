// Options, callbacks and results, through the C++ interface.
#include <gmock/gmock.h>
#include <pthread.h>

#include <stdexcept>

#include "tests/api/library.h"

namespace api_test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kDraw = R"(
    struct Out { #[position] p: vec4 }
    struct Light { color: vec4 }
    #[inline(never)] fn halve(x: vec4) -> vec4 { x / 2.0 }
    #[vertex] fn vs(p: vec4, #[vertex_index] i: u32) -> Out { Out { p: p * i as f32 } }
    #[fragment] fn fs(light: Uniform<Light>, levels: &[f32]) -> vec4 { halve(light.color) * levels[3] })";

std::string draw(const umber::Options& options) {
    const umber::Result result = umber::Compiler().compile_text("draw.umb", kDraw, options);
    EXPECT_TRUE(result) << result.log();
    return std::string(result.bytes());
}

TEST(Link, ShowsBothSidesOfStagesThatDisagree) {
    const umber::Compiler compiler;
    const umber::Result vertex = compiler.compile_text(
        "vs.umb",
        "struct V { #[position] p: vec4, uv: vec2 } #[vertex] fn vs() -> V { V { p: vec4(0.0), uv: vec2(0.0) } }");
    EXPECT_TRUE(umber::link(compiler.compile_text("fits.umb", "#[fragment] fn fs(uv: vec2) -> vec2 { uv }"), vertex));

    const umber::Result report =
        umber::link(vertex, compiler.compile_text("fs.umb", "#[fragment] fn fs(id: u32) -> u32 { id }"));
    ASSERT_EQ(report.diagnostics().size(), 1U);
    EXPECT_FALSE(report);
    EXPECT_THAT(std::string(report.log()),
                testing::AllOf(HasSubstr("E3010"), HasSubstr("fs.umb:1:"), HasSubstr("vs.umb:1:")));
    EXPECT_EQ(umber::link(vertex, compiler.compile_text("bad.umb", "fn")).status(), UMBER_ERROR_INVALID_ARGUMENT);
    const umber::Result bare = compiler.compile_text("a.umb", kDraw, umber::Options().flag(UMBER_FLAG_REFLECT, false));
    EXPECT_THAT(std::string(umber::link(bare).log()), HasSubstr("needs `UMBER_FLAG_REFLECT`"));
}

umber::Options for_target(UmberTarget target, const char* entry = "fs") {
    return umber::Options().target(target).entry(entry);
}

TEST(Api, WritesEveryTarget) {
    const std::pair<UmberTarget, const char*> marks[] = {
        {UMBER_TARGET_SPIRV, "\x03\x02\x23\x07"}, {UMBER_TARGET_SPIRV_ASM, "OpEntryPoint Fragment"},
        {UMBER_TARGET_IR, "entry fragment"},      {UMBER_TARGET_C_HEADER, "uint32_t draw_fs_spv["},
        {UMBER_TARGET_GLSL, "#version 450"},      {UMBER_TARGET_GLSL_ES, " es\n"},
        {UMBER_TARGET_GLSL_VULKAN, "set = 0"},    {UMBER_TARGET_HLSL, "SV_Target"},
        {UMBER_TARGET_MSL, "metal_stdlib"}};
    for (const auto& [target, mark] : marks) EXPECT_THAT(draw(for_target(target)), HasSubstr(mark));
}

TEST(Api, EachOptionReachesTheOutput) {
    const umber::Options text = for_target(UMBER_TARGET_SPIRV_ASM);
    EXPECT_THAT(draw(umber::Options(text).flag(UMBER_FLAG_KEEP_NAMES)), HasSubstr("\"fs\""));
    const auto tenth = [](const umber::Options& options) {
        return std::string(
            umber::Compiler().compile_text("a.umb", "#[fragment] fn fs(x: f32) -> f32 { x / 10.0 }", options).bytes());
    };
    EXPECT_THAT(tenth(text), HasSubstr("OpFDiv"));
    EXPECT_THAT(tenth(umber::Options(text).flag(UMBER_FLAG_FAST_MATH)), HasSubstr("OpFMul"));
    EXPECT_NE(draw(umber::Options().flag(UMBER_FLAG_LINK)), "");
    EXPECT_FALSE(umber::Compiler().compile_text("draw.umb", kDraw, umber::Options(text).flag(UMBER_FLAG_LINK)));
    EXPECT_THAT(draw(umber::Options(text).flag(UMBER_FLAG_DEBUG_INFO)), HasSubstr("draw.umb"));
    EXPECT_THAT(draw(umber::Options(text).target_env(UMBER_TARGET_ENV_VULKAN_1_3)), HasSubstr("Version: 1.6"));
    EXPECT_THAT(draw(umber::Options(text).checks(UMBER_CHECKS_DEBUG).report_binding(1, 77)), HasSubstr("Binding 77"));
    EXPECT_NE(draw(umber::Options(text).flag(UMBER_FLAG_OPTIMIZE, false).checks(UMBER_CHECKS_SAFE)), draw(text));
    EXPECT_THAT(draw(for_target(UMBER_TARGET_C_HEADER).host_name("mine")), HasSubstr("mine_spv"));
    EXPECT_THAT(draw(for_target(UMBER_TARGET_GLSL).language_version(460)), HasSubstr("#version 460"));
    EXPECT_THAT(draw(for_target(UMBER_TARGET_HLSL).slot("light", 2, 9)), HasSubstr("register(b9, space2)"));
    EXPECT_THAT(draw(for_target(UMBER_TARGET_HLSL).slot("light", 9)), HasSubstr("register(b9"));
    EXPECT_THAT(draw(for_target(UMBER_TARGET_MSL).flag(UMBER_FLAG_MSL_ARGUMENT_BUFFERS)), HasSubstr("[[id("));
    for (const auto& [target, flag] :
         {std::pair(UMBER_TARGET_GLSL, UMBER_FLAG_FLIP_Y), std::pair(UMBER_TARGET_GLSL, UMBER_FLAG_GL_DEPTH_RANGE),
          std::pair(UMBER_TARGET_HLSL, UMBER_FLAG_HLSL_ZERO_BASE)}) {
        EXPECT_NE(draw(for_target(target, "vs").flag(flag)), draw(for_target(target, "vs"))) << flag;
    }

    const umber::Compiler compiler;
    const auto compile = [&](const umber::Options& options) { return compiler.compile_text("a.umb", kDraw, options); };
    EXPECT_EQ(compile({}).outputs().size(), 1U);
    EXPECT_EQ(compile(umber::Options().flag(UMBER_FLAG_OUTPUT_PER_ENTRY)).outputs().size(), 2U);
    EXPECT_EQ(compile(umber::Options().flag(UMBER_FLAG_CHECK_ONLY)).outputs().size(), 0U);
    EXPECT_STREQ(compile(umber::Options().flag(UMBER_FLAG_DUMP_STAGES)).dumps()[0].name, "front_end.uir");
    EXPECT_EQ(compile(umber::Options().flag(UMBER_FLAG_REFLECT, false)).reflection(), "");
    EXPECT_THAT(std::string(compile({}).host_cpp()), HasSubstr("struct Light"));
    EXPECT_THAT(std::string(compile(umber::Options().checks(UMBER_CHECKS_DEBUG)).report_table()), HasSubstr("a.umb"));
    EXPECT_EQ(compile(for_target(UMBER_TARGET_HLSL).language_version(450)).status(), UMBER_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(compile(umber::Options().define("").entry("fs")).status(), UMBER_ERROR_INVALID_ARGUMENT);
}

TEST(Api, TakesNumbersForDefinitionsAndFields) {
    const auto compile = [](const umber::Options& options) {
        const umber::Result result = umber::Compiler().compile_text("a.umb", R"(
            #[option] const N: i32 = 1; #[option] const ON: bool = true;
            #[option] const WHOLE: f32 = 1.0; #[option] const TINY: f32 = 1.0;
            #[compute(1)] fn k(o: &mut [f32; 6], p: Push<vec2>) { *o = [N as f32, ON as u32 as f32, WHOLE, TINY, p.x, p.y]; })",
                                                                    options);
        EXPECT_TRUE(result) << result.log();
        return std::string(result.bytes());
    };
    umber::Options numbers, texts;
    numbers.define("N", 0).define("ON", false).define("WHOLE", -3.0F).define("TINY", 1e-20);
    texts.define("N", "0").define("ON", "false").define("WHOLE", "-3.0").define("TINY", "1e-20");
    EXPECT_EQ(compile(numbers.specialize({"p.x", 0}).specialize({"p.y", 0.1F})),
              compile(texts.specialize({"p", "0, 0.1"})));
}

TEST(Api, DescribesWarningsAndSuggestions) {
    const umber::Compiler compiler;
    const char* warned = "#[compute(1)] fn k() { let unused = 1; }";
    const umber::Result result =
        compiler.compile_text("a.umb", warned, umber::Options().log_format(UMBER_LOG_FORMAT_SHORT));
    ASSERT_EQ(result.diagnostics().size(), 1U);
    EXPECT_TRUE(result && result.diagnostics()[0].severity == UMBER_SEVERITY_WARNING);
    EXPECT_THAT(result.diagnostics()[0].helps[0], HasSubstr("`_unused`"));
    EXPECT_EQ(result.log().substr(0, 19), "a.umb:1:28: warning");
    EXPECT_FALSE(compiler.compile_text("a.umb", warned, umber::Options().flag(UMBER_FLAG_WARNINGS_AS_ERRORS)));

    const umber::Result failed =
        compiler.compile_text("a.umb", "#[compute(1)] fn k(o: &mut u32) { let x = 1; x += 1; *o = x; }");
    ASSERT_EQ(failed.diagnostics().size(), 1U);
    const umber::Diagnostic& error = failed.diagnostics()[0];
    ASSERT_TRUE(error.secondary_count == 1 && error.suggestion_count == 1);
    EXPECT_EQ(error.secondary[0].place.column, 39U);
    EXPECT_STREQ(error.suggestions[0].replacement, "mut x");
}

TEST(Api, TheInterfaceHashFollowsTheInterfaceAlone) {
    const std::string original = R"(
        const GAIN: f32 = 2.0;
        #[spec(3)] const STEPS: u32 = 4;
        enum Mode { Add, Mix }
        struct Item { weight: f32, mode: Mode, extra: [f32; 2] }
        #[compute(8)] fn k(items: &mut [Item], scale: Uniform<f32>) { items[STEPS].weight = GAIN * *scale; })";
    const umber::Compiler compiler;
    const auto hash_with = [&](const std::string& from, const std::string& to, const umber::Options& options = {}) {
        const std::string text = std::string(original).replace(original.find(from), from.size(), to);
        const umber::Result result = compiler.compile_text("a.umb", text, options);
        EXPECT_TRUE(result) << result.log();
        return result.interface_hash();
    };
    const uint64_t hash = hash_with("", "");
    EXPECT_EQ(hash_with("2.0", "3.0"), hash);
    EXPECT_EQ(hash_with("= 4", "= 5"), hash);
    EXPECT_EQ(hash_with("const GAIN", "const TINT: ivec3 = ivec3(1, 2, 3); const GAIN"), hash);
    EXPECT_EQ(hash_with("GAIN * *scale", "items[0].extra[1]"), hash);
    EXPECT_EQ(hash_with("", "", umber::Options().flag(UMBER_FLAG_OPTIMIZE, false)), hash);
    const std::pair<const char*, const char*> changes[] = {
        {"[f32; 2]", "[f32; 3]"},       {"[f32; 2]", "[u32; 2]"},      {"extra", "more"},
        {"Add, Mix", "Mix, Add"},       {"Uniform<f32>", "Push<f32>"}, {"scale:", "#[bind(1, 0)] scale:"},
        {"scale:", "_x: &u32, scale:"}, {"spec(3)", "spec(4)"},        {"compute(8)", "compute(16)"}};
    for (const auto& [from, to] : changes) EXPECT_NE(hash_with(from, to), hash) << to;
    // The host must bind the report buffer too.
    EXPECT_NE(hash_with("", "", umber::Options().checks(UMBER_CHECKS_DEBUG)), hash);

    char digits[17];
    std::snprintf(digits, sizeof digits, "%016llx", static_cast<unsigned long long>(hash));
    EXPECT_THAT(std::string(compiler.compile_text("a.umb", original).reflection()), HasSubstr(digits));
}

bool is_on_this_threads_stack(const void* address) {
    pthread_attr_t attributes;
    void* low = nullptr;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return address >= low && address < static_cast<const char*>(low) + size;
}

TEST(Api, CallbacksRunOnTheCallersStackAndMayReenter) {
    const umber::Compiler compiler;
    const pthread_t caller = pthread_self();
    umber::Module module;
    int reads = 0;
    const auto read = [&](const std::string& path) -> std::optional<std::string> {
        EXPECT_TRUE(pthread_equal(caller, pthread_self()) && is_on_this_threads_stack(__builtin_frame_address(0)));
        if (!kLibrary.contains(path)) return std::nullopt;
        ++reads;
        EXPECT_TRUE(module ? module.instantiate(umber::Options().define("WIDTH", "2"))
                           : compiler.compile_file("main.umb", variant(0)));
        return kLibrary.at(path);
    };
    module = compiler.load_file("main.umb", umber::Options().include_folder("packages").read_file(read));
    EXPECT_TRUE(module.instantiate(umber::Options().define("EXTRA")));
    EXPECT_EQ(reads, 4);
}

TEST(Api, OptionsLetGoOfACallbackThatIsReplaced) {
    const auto token = std::make_shared<int>();
    umber::Options options;
    for (int round = 0; round < 3; ++round) {
        options.read_file([token](const std::string&) { return std::nullopt; });
        options.on_pass_time([token](std::string_view, double) {});
    }
    EXPECT_EQ(token.use_count(), 3);
    const umber::Module module = umber::Compiler().load_text("a.umb", kDraw, options);
    options.read_file(nullptr).on_pass_time(nullptr);
    EXPECT_EQ(token.use_count(), 2);
}

TEST(Api, WhatACallbackThrowsBecomesAStatus) {
    const umber::Compiler compiler;
    const auto read = [](const std::string&) -> std::optional<std::string> { throw std::runtime_error("no disk"); };
    const umber::Result result = compiler.compile_text("a.umb", "mod b;", umber::Options().read_file(read));
    EXPECT_EQ(result.status(), UMBER_ERROR_CALLBACK);
    EXPECT_THAT(std::string(result.log()), HasSubstr("no disk"));
    EXPECT_STREQ(result.diagnostics()[0].code, "E4903");

    const auto tell = [](std::string_view pass, double) {
        if (pass == "emit SPIR-V") throw 7;  // NOLINT(hicpp-exception-baseclass)
    };
    const umber::Result late = compiler.compile_text("a.umb", kDraw, umber::Options().on_pass_time(tell));
    EXPECT_TRUE(late.status() == UMBER_ERROR_CALLBACK && late.outputs().empty());
    EXPECT_TRUE(compiler.compile_text("a.umb", kDraw));
}

}  // namespace
}  // namespace api_test
